package pml

import (
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/request"
)

// A goal is a state of the engine that a goroutine waits for.
type goal struct {
	reached func() bool
	slot    *request.Slot
}

// pursue makes progress until reached, which runs under the lock, holds. One
// goroutine may pursue a goal at a time.
func (e *Engine) pursue(name string, reached func() bool) error {
	if e.failure == nil {
		e.goal = &goal{reached, e.pool.Get()}
		e.pool.Interrupt()
		_, _ = e.pool.Await(e.goal.slot.Request(), name) // a goal has no result of its own
	}
	if e.failure != nil {
		return fault.New(fault.ErrAborted, e.rank, name, "%w", e.failure)
	}
	return nil
}

func (e *Engine) checkGoal() bool {
	if e.failure == nil && !e.goal.reached() {
		return false
	}
	e.pool.Complete(e.goal.slot, noStatus, nil)
	e.goal = nil
	return true
}
