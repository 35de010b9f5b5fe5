package core

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"go.uber.org/atomic"
)

// windows lists the windows that a rank has made and not freed.
type windows struct {
	used atomic.Bool // the rank has made one
	mu   sync.Mutex
	live []*Window
}

func (s *windows) add(r *Rank, w *Window) {
	s.mu.Lock()
	s.live = append(s.live, w)
	s.mu.Unlock()
	s.used.Store(true)
	if r.Engine != nil && w.rma.NeedsAgent() {
		r.Engine.Member().SetProgressHook(s.accept)
		r.Engine.Member().WakeProgress() // a faster rank may have sent a request already
	}
}

func (s *windows) remove(w *window) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.live = slices.DeleteFunc(s.live, func(each *Window) bool { return each.window == w })
}

func (s *windows) list() []*Window {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.live)
}

// accept has the agents take their new requests. It keeps the lock, so no window is released meanwhile.
func (s *windows) accept() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.live {
		w.rma.Accept()
	}
}

// abandonLocks keeps a rank that finishes with a lock, or while it waits for one, from blocking the others.
func (r *Rank) abandonLocks() {
	for _, w := range r.windows.list() {
		if !r.doomed() {
			w.rma.Abandon(finishing)
		}
	}
}

// leaveWindows ends the use of the windows that the rank has not freed.
func (r *Rank) leaveWindows() {
	live := r.windows.list()
	for _, w := range live {
		w.plain.Store(false)
	}
	if r.Engine == nil && !r.doomed() { // our agents must serve until the others have finished too
		_ = r.meet(finishing, live, farewell) // whoever fails to come has an error of its own
	}
}

// doomed reports whether the job is failing, which ends every wait of the other ranks.
func (r *Rank) doomed() bool { return r.failure.Load() != nil || r.ctx.Err() != nil }

// meet runs a collective on each of some windows, all at once, since their other ranks may come to
// them in any order.
func (r *Rank) meet(name string, on []*Window, collective func(name string) *Collective) (err error) {
	var started []Request
	for _, w := range on {
		started = append(started, w.comm.Start(collective(name)))
	}
	for _, each := range started {
		_, failure := r.Pool.WaitIn(each, name)
		err = cmp.Or(err, failure)
	}
	return err
}

// FenceWindows is a Fence on every window. A checkpoint calls it once the rank has copied its
// state, so that no rank goes on to change a window that its owner is still copying.
func (r *Rank) FenceWindows(name string) error {
	return r.meet(name, r.windows.list(), fence)
}

// HasWindows reports whether the rank has ever made a window.
func (r *Rank) HasWindows() bool { return r.windows.used.Load() }

// HeldLock describes a lock that the rank holds, which no checkpoint could save, or returns "".
func (r *Rank) HeldLock() string {
	s := &r.windows
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.live {
		if held := w.rma.Held(); held != nil {
			return fmt.Sprintf("the lock of rank %d in window %s is held", held[0], w.comm.group.Name)
		}
	}
	return ""
}
