package rma

import (
	"math/bits"
	"sync"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/base/typemap"
)

// A place is where an access falls, once that has been checked.
type place struct {
	*Access
	*target
	// base is the address that the layout's displacements are from. It is this process's if
	// the place is local, and otherwise the target's.
	base  uintptr
	local bool
}

// CheckRange returns the error that Do would if an access is not all in the target's memory. It
// does not look at the origin's buffers.
func (w *Window) CheckRange(a *Access) (err error) {
	if a.Size() != 0 {
		_, err = w.locate(a)
	}
	return err
}

// locate checks that all of an access lies in the target's memory.
func (w *Window) locate(a *Access) (place, error) {
	t := &w.targets[a.Rank]
	low, high := 0, a.Count
	if a.Layout != nil {
		low, high, _ = a.Layout.Span(a.Count)
	}
	if t.regions != nil {
		return w.locateAttached(a, t, low, high)
	}
	// No term is above typemap.MaxBytes, so no sum overflows.
	over, start := bits.Mul64(uint64(a.Disp), uint64(t.Unit))
	if over != 0 || start > typemap.MaxBytes || int(start)+low < 0 || int(start)+high > t.Size {
		return place{}, w.errorf(ErrRange, a.Name, "%d bytes at offset %d, in units of %d, are not within the %d bytes that rank %d has in the window",
			high-low, a.Disp, t.Unit, t.Size, a.Rank)
	}
	return place{a, t, t.base + uintptr(start), t.direct}, nil
}

// locateAttached is locate for a dynamic window, in which a displacement is an address.
func (w *Window) locateAttached(a *Access, t *target, low, high int) (place, error) {
	p := place{a, t, uintptr(a.Disp), t.direct}
	if err := w.acquire(a.Name, &t.regions.latch); err != nil {
		return p, err
	}
	defer t.regions.latch.release(owner)
	first := p.base + uintptr(low)
	if r := t.regions.holding(first); r.end != 0 && uintptr(high-low) <= r.end-first {
		if memory := w.engine.Member().Job().Heap().Resolve(r.memory, int(r.end-r.start)); memory != nil {
			p.base, p.local = p.base-r.start+uintptr(overlay.Address(memory)), true
		}
	} else if !p.visit(func(disp, n int) bool { return t.regions.cover(p.base+uintptr(disp), n) }) {
		return p, w.errorf(ErrRange, a.Name, "rank %d has not attached all the data in the %d bytes at %#x", a.Rank, high-low, first)
	}
	return p, nil
}

// visit calls visit, in packed order, for each run of the target's data. It stops, and reports
// false, if visit does.
func (a *Access) visit(visit func(disp, n int) bool) bool {
	if a.Layout == nil {
		return visit(0, a.Count)
	}
	for r := range a.Layout.Runs(0, a.Size()) {
		for i := range r.Count {
			if !visit(r.Offset+i*r.Stride, r.Length) {
				return false
			}
		}
	}
	return true
}

// The most bytes in a batch: if they pass through its scratch memory, and if they do not.
const (
	maxStaged   = 64 << 10
	maxUnstaged = 1 << 20
)

// maxRuns is the most runs in a batch. One with more than host.MaxRuns goes to the agent.
const maxRuns = 16 << 10

// A batch is as much of an access as one system call or one request moves.
type batch struct {
	runs   []host.Run
	off, n int // of its bytes in the packed form

	operands, old, next []byte // scratch memory, aligned for any element
}

var batches = sync.Pool{New: func() any { return new(batch) }}

// inBatches calls move for the first n bytes of a place, in batches of at most limit bytes that
// hold whole elements of a size.
func (p *place) inBatches(n, limit, size int, move func(*batch) error) (err error) {
	const runsPerElement = 2 // at most; a pair may have padding inside
	b := batches.Get().(*batch)
	b.runs, b.off, b.n = b.runs[:0], 0, 0
	if room := min(n, maxStaged); len(b.old) < room {
		b.operands, b.old, b.next = datatype.Aligned(room), datatype.Aligned(room), datatype.Aligned(room)
	}
	if n > limit {
		limit -= limit % size
	}
	p.visit(func(disp, length int) bool {
		for length > 0 && b.off < n && err == nil {
			piece := min(length, limit-b.n, n-b.off-b.n)
			b.add(p.base+uintptr(disp), piece)
			disp, length = disp+piece, length-piece
			if b.n == limit || b.off+b.n == n || len(b.runs) > maxRuns-runsPerElement && b.n%size == 0 {
				err = move(b)
				b.runs, b.off, b.n = b.runs[:0], b.off+b.n, 0
			}
		}
		return b.off < n && err == nil
	})
	batches.Put(b)
	return err
}

func (b *batch) add(address uintptr, n int) {
	b.n += n
	if last := len(b.runs) - 1; last >= 0 && b.runs[last].Address+uintptr(b.runs[last].Len) == address {
		b.runs[last].Len += n
	} else {
		b.runs = append(b.runs, host.Run{Address: address, Len: n})
	}
}

// of returns the batch's part of the Bytes of a buffer.
func (b *batch) of(buf []byte) []byte { return buf[b.off : b.off+b.n] }

// memoryOf returns a run of this process's memory.
func memoryOf(r host.Run) []byte { return overlay.Borrow(uint64(r.Address), r.Len) }
