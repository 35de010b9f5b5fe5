package core

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/core/rma"
	"github.com/shmrun/shmrun/request"
)

// IsPlain reports whether an access takes the fast path, if its arguments are in range: the face
// makes it itself, in what Memory returned, since nothing would see it or refuse it.
//
// order(access): these atomic loads keep the access after the caller's last update.
func (w *Window) IsPlain() bool {
	return host.Preemptive && w.plain.Load() && !w.job.Failed() && !w.ended()
}

func (w *Window) ended() bool { return w.comm.ctx != nil && w.comm.ctx.Err() != nil }

// Transfer is Access for contiguous elements of the window's own type. origin, compare and result
// are nil if the access has none. It works on copies of them, so that the callers' buffers can
// stay on their stacks for the sake of the fast path.
func (w *Window) Transfer(name string, op kernel.Op, origin, compare, result []byte, rank, offset int) error {
	n := max(len(origin), len(result))
	a := rma.Access{Name: name, Rank: rank, Disp: offset, Count: n, Op: op, Element: w.element, Combine: kernel.Lookup(op, w.element.Kind)}
	if err := w.checkCall(name, rank); err != nil || rank == request.ProcNull {
		return err
	}
	if err := w.rma.CheckRange(&a); err != nil {
		return err
	}
	room := borrow(len(origin) + len(compare) + len(result))
	defer room.release()
	copy(room.bytes, origin)
	a.Origin, a.Compare = datatype.BufferOf(room.bytes[:len(origin)]), room.bytes[len(origin):][:len(compare)]
	copy(a.Compare, compare)
	if len(result) != 0 {
		a.Result = datatype.BufferOf(room.bytes[len(room.bytes)-n:])
	}
	err := w.Access(&a)
	if err == nil {
		copy(result, a.Result.Bytes())
	}
	return err
}

// Accumulate is Transfer with an operation that the program has named.
func (w *Window) Accumulate(name string, op kernel.Op, origin, result []byte, rank, offset int) error {
	if kernel.Lookup(op, w.element.Kind) == nil {
		return w.comm.Errorf(fault.ErrArgument, name, "%v is not an operation on %s", op, w.element.Name)
	}
	return w.Transfer(name, op, origin, nil, result, rank, offset)
}

// Access returns when a put, a get or an update is complete at both ends.
func (w *Window) Access(a *rma.Access) error {
	if err := w.checkAccess(a); err != nil || a.Rank == request.ProcNull {
		return err
	}
	if !host.Preemptive {
		host.Gosched() // the program may be polling
	}
	if w.comm.fast != nil {
		return w.rma.Do(a)
	}
	routed := *a
	op := w.describe(a.Name, a.Rank)
	op.Buf, op.Fetched, op.Packed = a.Origin.Bytes(), a.Result.Bytes(), isMapped(a.Origin) || isMapped(a.Result)
	op.Run = func() error { return w.rma.Do(&routed) }
	_, err := w.comm.rank.route.Do(op)
	return err
}

func (w *Window) describe(name string, rank int) call.Call {
	return w.comm.describe(call.ClassWindow, w.comm.header(name, rank))
}

func (w *Window) checkAccess(a *rma.Access) error {
	if err := w.checkCall(a.Name, a.Rank); err != nil || a.Rank == request.ProcNull {
		return err
	}
	switch origin, target, result := len(a.Origin.Bytes()), a.Size(), len(a.Result.Bytes()); {
	case origin > target:
		return w.comm.Errorf(fault.ErrTruncated, a.Name, "the origin has %d bytes, but the target's buffer holds %d", origin, target)
	case a.Fetches() && target > result:
		return w.comm.Errorf(fault.ErrTruncated, a.Name, "the target's buffer has %d bytes, but that for the result holds %d", target, result)
	case a.Fetches() && a.Op != 0 && a.Op != kernel.NoOp && origin != target:
		return w.comm.Errorf(fault.ErrArgument, a.Name, "the origin has %d bytes, but the target's buffer has %d", origin, target)
	case w.epochs != nil && !w.epochs.allow(a.Rank):
		return w.misuse(a.Name, "access outside an epoch", "no fence, start or lock has opened one to rank %d", a.Rank)
	}
	return nil
}

// checkCall is checkTarget for a call that its context or the job's failure can refuse.
func (w *Window) checkCall(name string, rank int) error {
	if err := w.checkTarget(name, rank); err != nil {
		return err
	}
	if w.ended() && rank != request.ProcNull {
		return w.comm.header(name, rank).Canceled()
	}
	return w.rma.Refusal(name)
}

func (w *Window) checkTarget(name string, rank int) error {
	switch {
	case w.freed.Load():
		return w.errFreed(name)
	case uint(rank) >= uint(w.comm.Size()) && rank != request.ProcNull:
		return w.comm.Errorf(fault.ErrArgument, name, "rank %d is not in window %s, which has ranks 0 to %d", rank, w.comm.group.Name, w.comm.Size()-1)
	}
	return nil
}

// Fence is collective. What any rank did to the window before it precedes what any does after.
func (w *Window) Fence(name string) error {
	if w.freed.Load() {
		return w.errFreed(name)
	}
	return w.comm.Do(fence(name))
}

func fence(name string) *Collective {
	return &Collective{Name: name, Kind: call.Barrier, Recv: Buffer{Type: datatype.Of[byte]()}}
}

// Lock returns when the caller holds a rank's lock. Locks are not recursive, and any goroutine of
// the rank may unlock.
func (w *Window) Lock(name string, rank int, mode rma.Mode) error {
	switch err := w.checkCall(name, rank); {
	case err != nil || rank == request.ProcNull:
		return err
	case w.comm.fast != nil:
		return w.rma.Lock(w.comm.ctx, name, rank, mode)
	}
	return w.route(name, rank, func() error { return w.rma.Lock(w.comm.ctx, name, rank, mode) })
}

// Unlock releases a lock, even if the context has ended.
func (w *Window) Unlock(name string, rank int, mode rma.Mode) error {
	switch err := w.checkTarget(name, rank); {
	case err != nil || rank == request.ProcNull:
		return err
	case w.comm.fast != nil:
		return w.unlock(name, rank, mode)
	}
	return w.route(name, rank, func() error { return w.unlock(name, rank, mode) })
}

func (w *Window) unlock(name string, rank int, mode rma.Mode) error {
	held, err := w.rma.Unlock(name, rank, mode)
	if !held {
		return w.misuse(name, unlockWithoutLock, "this rank holds no %s lock of rank %d", [...]string{"shared", "exclusive"}[mode], rank)
	}
	return err
}

// route takes down the route a call that moves no data, and that run carries out.
func (w *Window) route(name string, rank int, run func() error) error {
	op := w.describe(name, rank)
	op.Run = run
	_, err := w.comm.rank.route.Do(op)
	return err
}
