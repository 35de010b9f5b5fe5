package core

import (
	"fmt"
	"sync"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/core/rma"
	"github.com/shmrun/shmrun/request"
)

// Every access is complete when it returns, so an epoch only orders accesses, and decides which
// are legal.

// ErrSync is the kind of bad argument that breaks a window's rules of synchronization.
var ErrSync = fmt.Errorf("%w", fault.ErrArgument)

// The mistakes that more than one call can make.
const (
	unlockWithoutLock = "unlock without a lock"
	overlappingEpochs = "epochs overlap"
	noEpochToEnd      = "no epoch to end"
)

// misuse returns the error of a call that breaks those rules, and tells the checker.
func (w *Window) misuse(name, mistake, format string, args ...any) error {
	if checker := w.comm.rank.checker; checker != nil {
		checker.Misused(w.comm.header(name, request.Undefined), mistake)
	}
	return w.comm.Errorf(ErrSync, name, "%s: %s", mistake, fmt.Sprintf(format, args...))
}

// An opener is the kind of call that has opened a rank's access epochs.
type opener uint8

const (
	noOpener opener = iota
	byFence         // a start or a lock may follow with no closing call, since nothing marks the last fence
	byStart
	byLock
	byLockAll
)

var openers = [...]string{byStart: "a start", byLock: "a lock", byLockAll: "a lock of all ranks"}

// A grant is what an access epoch has of one target.
type grant struct {
	open   bool
	locked bool // not so under MPI_MODE_NOCHECK
	mode   rma.Mode
}

// epochs is the standard's state of synchronization, for one rank of a window.
type epochs struct {
	mu      sync.Mutex
	opener  opener
	grants  []grant // by target
	open    int     // how many of the grants are open
	exposed bool
	origins []Request // the completes that the exposure epoch still waits for
}

func newEpochs(ranks int) *epochs { return &epochs{grants: make([]grant, ranks)} }

func (e *epochs) allow(target int) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.opener == byFence || e.grants[target].open
}

// begin opens an access epoch to some targets.
func (w *Window) begin(name string, by opener, g grant, targets ...int) error {
	e := w.epochs
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case e.opener == byLock && by == byLock && e.grants[targets[0]].open:
		return w.misuse(name, overlappingEpochs, "rank %d is locked already", targets[0])
	case e.opener > byFence && (e.opener != byLock || by != byLock):
		return w.misuse(name, overlappingEpochs, "%s has opened one already", openers[e.opener])
	}
	for _, target := range targets {
		e.grants[target] = g
	}
	e.opener, e.open = by, e.open+len(targets)
	return nil
}

// end closes the access epoch to the targets from first up to limit, and returns what it had of
// them. It reports false if no such call has opened one.
func (e *epochs) end(by opener, first, limit int, into []grant) (_ []grant, ok bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.opener != by || by == byLock && !e.grants[first].open {
		return nil, false
	}
	into = append(into, e.grants[first:limit]...)
	clear(e.grants[first:limit])
	if e.open--; by != byLock || e.open == 0 {
		e.opener, e.open = noOpener, 0
	}
	return into, true
}

// CheckIdle fails if this rank holds a lock, or has an epoch that is not a fence's.
func (w *Window) CheckIdle(name string) error {
	const mistake = "epoch never ended"
	if held := w.rma.Held(); held != nil {
		return w.misuse(name, "lock never released", "this rank holds that of rank %d", held[0])
	}
	e := w.epochs
	if e == nil {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case e.opener > byFence:
		return w.misuse(name, mistake, "%s opened it", openers[e.opener])
	case e.exposed:
		return w.misuse(name, mistake, "a post opened it")
	}
	return nil
}

// FenceEpoch is a Fence that ends the epoch of the last one, and may open another.
func (w *Window) FenceEpoch(name string, opens bool) error {
	if err := w.CheckIdle(name); err != nil {
		return err
	}
	w.epochs.mu.Lock()
	if w.epochs.opener = noOpener; opens {
		w.epochs.opener = byFence
	}
	w.epochs.mu.Unlock()
	return w.Fence(name)
}

// LockEpoch opens an access epoch to a rank. Unless the program vouches that nobody contends, it
// takes the rank's lock.
func (w *Window) LockEpoch(name string, rank int, mode rma.Mode, vouched bool) error {
	if err := w.checkCall(name, rank); err != nil || rank == request.ProcNull {
		return err
	}
	if err := w.begin(name, byLock, grant{true, !vouched, mode}, rank); err != nil || vouched {
		return err
	}
	err := w.Lock(name, rank, mode)
	if err != nil {
		w.epochs.end(byLock, rank, rank+1, nil)
	}
	return err
}

// UnlockEpoch ends what LockEpoch began.
func (w *Window) UnlockEpoch(name string, rank int) error {
	if err := w.checkTarget(name, rank); err != nil || rank == request.ProcNull {
		return err
	}
	had, ok := w.epochs.end(byLock, rank, rank+1, make([]grant, 0, 1))
	if !ok {
		return w.misuse(name, unlockWithoutLock, "this rank has not locked rank %d", rank)
	}
	return w.unlockEach(name, rank, had)
}

// LockAll is a shared LockEpoch of every rank.
func (w *Window) LockAll(name string, vouched bool) error {
	if err := w.begin(name, byLockAll, grant{true, !vouched, rma.Shared}, w.comm.everyone()...); err != nil || vouched {
		return err
	}
	for rank := range w.comm.Size() {
		if err := w.Lock(name, rank, rma.Shared); err != nil {
			had, _ := w.epochs.end(byLockAll, 0, w.comm.Size(), nil)
			_ = w.unlockEach(name, 0, had[:min(rank, len(had))]) // err says more
			return err
		}
	}
	return nil
}

// UnlockAll ends what LockAll began.
func (w *Window) UnlockAll(name string) error {
	had, ok := w.epochs.end(byLockAll, 0, w.comm.Size(), nil)
	if !ok {
		return w.misuse(name, unlockWithoutLock, "this rank has not locked all ranks")
	}
	return w.unlockEach(name, 0, had)
}

// unlockEach releases the locks of some grants, which are for the ranks from first on.
func (w *Window) unlockEach(name string, first int, grants []grant) error {
	for i, g := range grants {
		if g.locked {
			if err := w.Unlock(name, first+i, g.mode); err != nil {
				return err
			}
		}
	}
	return nil
}

// Flush has nothing to complete, and only checks that a lock has opened an epoch to a rank, or
// for AnySource to some rank.
func (w *Window) Flush(name string, rank int) error {
	e := w.epochs
	e.mu.Lock()
	passive := e.opener >= byLock && (rank < 0 || e.grants[rank].open)
	e.mu.Unlock()
	if !passive && rank != request.ProcNull {
		return w.misuse(name, "flush outside an epoch", "no lock has opened one")
	}
	return w.rma.Refusal(name)
}
