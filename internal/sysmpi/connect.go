//go:build mpi

package sysmpi

import (
	"errors"
	"runtime"
	"slices"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/sysmpi/libmpi"
)

// A floor is the right to make a communicator, which a rank gives to one call at
// a time. Calls are named by their seniority, which is never zero.
type floor struct {
	holder     uint64
	contenders []uint64 // the holder too
}

// take reports whether a contender has got the floor. It defers to any that is
// senior, so the most senior of the job soon has it on all its ranks at once.
func (f *floor) take(seniority uint64) bool {
	if f.holder == 0 && seniority == slices.Min(f.contenders) {
		f.holder = seniority
	}
	return f.holder == seniority
}

func (f *floor) release(seniority uint64) {
	if f.holder == seniority {
		f.holder = 0
	}
}

func (f *floor) leave(seniority uint64) {
	f.release(seniority)
	f.contenders = slices.DeleteFunc(f.contenders, func(s uint64) bool { return s == seniority })
}

// Connect implements call.Library.
func (t *Transport) Connect(m *call.Message, of *call.Group, seniority uint64, all func(bool) (bool, error)) error {
	t.pool.Lock()
	defer t.pool.Unlock()
	t.floor.contenders = append(t.floor.contenders, seniority)
	defer t.floor.leave(seniority)
	for {
		ours := t.floor.take(seniority)
		t.pool.Unlock()
		if !ours {
			runtime.Gosched() // to the call that is ahead of us
		}
		everyones, err := all(ours)
		t.pool.Lock()
		switch {
		case err != nil:
			return err
		case !everyones:
			t.floor.release(seniority)
		case of == nil:
			return nil
		default:
			return t.create(m, newGroup(of))
		}
	}
}

// create blocks until every member has called it.
func (t *Transport) create(m *call.Message, g *group) error {
	if err := t.refusal(m); err != nil {
		return err
	}
	comms, err := libmpi.Create(2, membersOf(g.Group))
	if err != nil {
		return m.Errorf(errors.ErrUnsupported, "no more communicators can be made: %w", err)
	}
	g.connect(comms)
	t.groups[g.ID] = g
	return nil
}
