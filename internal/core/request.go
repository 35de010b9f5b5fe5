package core

import (
	"errors"
	"fmt"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/request"
)

// NewRequest returns a request that the program completes. Either function may be nil.
func (r *Rank) NewRequest(cancel, free func()) (_ Request, complete func(Status, error)) {
	return r.Pool.Begin(progress.General{Cancel: r.guard("cancel", cancel), Free: r.guard("free", free), Abortable: true})
}

// Stray returns the request of a call that was refused because it names no rank.
func Stray(err error) Request {
	return request.NewPool(progress.Owner{Driver: idleDriver{}}).Completed(noStatus, err)
}

// An idleDriver is for a pool in which nothing is ever pending, so that no wait has to sleep.
type idleDriver struct{ progress.Driver }

func (idleDriver) Poll() bool              { return false }
func (idleDriver) Missed() bool            { return false }
func (idleDriver) Arm(bool) progress.Pause { return progress.NoPause }

// guard makes a function of a generalized request safe to call in any wait. There may
// be no result left to carry its mishap, so that fails the rank.
func (r *Rank) guard(name string, f func()) func() {
	if f == nil {
		return nil
	}
	return func() {
		err := fault.Isolate(f)
		if p, ok := errors.AsType[*fault.Panic](err); ok {
			r.fail(exitPanic, p)
		} else if err != nil {
			r.fail(exitError, fmt.Errorf("in a generalized request's %s: %w", name, err))
		}
	}
}
