//go:build mpi

package sysmpi

import (
	"errors"
	"maps"
	"slices"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/sysmpi/libmpi"
	"github.com/shmrun/shmrun/request"
)

const finalize = "Finalize"

// Close cancels the rank's receives, discards whatever is still sent to it until
// every rank has called Close, and stops the library. If the rank has failed,
// Close says so at once.
func (t *Transport) Close() error {
	t.pool.Lock()
	t.closing = true
	for _, o := range slices.Backward(t.active) {
		t.withdraw(o, o.Errorf(fault.ErrCanceled, "the rank has called Finalize"))
	}
	if t.failure == nil {
		for m := range t.claimed {
			t.discard(m)
		}
		for _, id := range slices.Sorted(maps.Keys(t.groups)) {
			t.retire(t.groups[id])
		}
	}
	// Revocations may have to be sent until every other group has been freed.
	if t.waitUntil(func() bool { return len(t.groups) == 0 }) {
		t.retire(t.revocations)
	}
	done, failure := t.waitUntil(func() bool { return len(t.draining)+len(t.active) == 0 }), t.failure
	if done {
		failure = errors.Join(t.payloads.Free(), libmpi.Finalize())
	}
	t.pool.Abort(fault.New(fault.ErrCanceled, t.world.Rank, "NewRequest", "the rank has called Finalize"))
	t.async.quit, t.stopped = true, done
	t.pool.Unlock()
	t.async.wakeUp()

	if failure != nil {
		return fault.New(fault.ErrAborted, t.world.Rank, finalize, "%w", failure)
	}
	return nil
}

// A goal is a state of the transport that Close waits for.
type goal struct {
	reached func() bool
	slot    *request.Slot
}

// waitUntil makes progress until reached holds. It reports false if the rank has failed.
func (t *Transport) waitUntil(reached func() bool) bool {
	if t.failure == nil {
		t.goal = &goal{reached, t.pool.Get()}
		t.pool.Interrupt()
		_, _ = t.pool.Await(t.goal.slot.Request(), finalize) // a goal has no result of its own
	}
	return t.failure == nil
}

func (t *Transport) checkGoal() bool {
	if t.failure == nil && !t.goal.reached() {
		return false
	}
	t.pool.Complete(t.goal.slot, noStatus, nil)
	t.goal = nil
	return true
}
