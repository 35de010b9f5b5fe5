//go:build mpi

package sysmpi

import (
	"errors"
	"runtime"
	"slices"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/sysmpi/libmpi"
)

// A createLock is the right to make a communicator, which a rank gives to one call at a
// time. A call is identified by its priority, which is never zero.
type createLock struct {
	owner      uint64
	candidates []uint64 // the calls that want it, including the owner
}

// take reports whether a candidate has got the lock. Only the candidate with the lowest
// priority number can, so the job's first call soon holds the lock on all its ranks at
// once.
func (f *createLock) take(priority uint64) bool {
	if f.owner == 0 && priority == slices.Min(f.candidates) {
		f.owner = priority
	}
	return f.owner == priority
}

func (f *createLock) release(priority uint64) {
	if f.owner == priority {
		f.owner = 0
	}
}

func (f *createLock) leave(priority uint64) {
	f.release(priority)
	f.candidates = slices.DeleteFunc(f.candidates, func(s uint64) bool { return s == priority })
}

// Connect implements call.Library.
func (t *Transport) Connect(m *call.Message, of *call.Group, priority uint64, all func(bool) (bool, error)) error {
	t.pool.Lock()
	defer t.pool.Unlock()
	t.createLock.candidates = append(t.createLock.candidates, priority)
	defer t.createLock.leave(priority)
	for {
		ours := t.createLock.take(priority)
		t.pool.Unlock()
		if !ours {
			runtime.Gosched() // let the call that is ahead of us run
		}
		allHaveIt, err := all(ours)
		t.pool.Lock()
		switch {
		case err != nil:
			return err
		case !allHaveIt:
			t.createLock.release(priority)
		case of == nil:
			return nil
		default:
			return t.create(m, of)
		}
	}
}

// create blocks until every member has called it.
func (t *Transport) create(m *call.Message, g *call.Group) error {
	if err := t.refusal(m); err != nil {
		return err
	}
	comms, err := libmpi.Create(2, g)
	if err != nil { // on every member, so all try again
		t.awaitRetired()
		comms, err = libmpi.Create(2, g)
	}
	if err != nil {
		return m.Errorf(errors.ErrUnsupported, "no more communicators can be made: %w", err)
	}
	t.groups[g.ID] = newGroup(g, comms)
	return nil
}
