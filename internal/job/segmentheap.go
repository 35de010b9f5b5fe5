package job

import (
	"math/bits"
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/overlay"
	"github.com/shmrun/shmrun/shm"
)

// A segmentHeap is a first-fit allocator over a bitmap with a bit per granule.
// An allocation claims its bits word by word and backs out if it meets
// another's, so nobody ever waits; in a heap that is nearly full, bits that are
// about to be given back may get another refused. Granules are large, but only
// the pages of them that are used cost memory. A Ref is an offset in the segment.
type segmentHeap struct {
	segment *shm.Segment
	off     int
	mem     []byte
	taken   []atomic.Uint64
}

func granules(n int) int { return (n-1)/granule + 1 }

func (h *segmentHeap) Alloc(n int, commit bool) (Ref, []byte, error) {
	count := granules(n)
	first, ok := h.find(count)
	for ok && !h.claim(first, count) {
		first, ok = h.find(count)
	}
	if !ok {
		return 0, nil, errNoRoom(n, len(h.mem))
	}
	ref := Ref(h.off + first*granule)
	if commit {
		if err := h.segment.Commit(int(ref), n); err != nil {
			_ = h.Free(ref, n) // the first error says more
			return 0, nil, err
		}
	}
	return ref, h.Resolve(ref, n), nil
}

// find returns the first run of count free granules.
func (h *segmentHeap) find(count int) (first int, ok bool) {
	total := len(h.mem) / granule
	for at := 0; count <= total-first; {
		if at-first >= count {
			return first, true
		}
		word := h.taken[at/64].Load() >> (at % 64)
		if word&1 == 0 {
			at += min(bits.TrailingZeros64(word), 64-at%64)
		} else {
			at += bits.TrailingZeros64(^word)
			first = at
		}
	}
	return 0, false
}

// mask returns the bits of granules [at, end) that lie in at's word.
func mask(at, end int) uint64 {
	return ^uint64(0) >> (64 - min(end-at, 64-at%64)) << (at % 64)
}

func (h *segmentHeap) claim(first, count int) bool {
	for at, end := first, first+count; at < end; at += 64 - at%64 {
		word, want := &h.taken[at/64], mask(at, end)
		// order(granule): pairs with the clearing in release.
		if old := word.Load(); old&want != 0 || !word.CompareAndSwap(old, old|want) {
			h.release(first, at)
			return false
		}
	}
	return true
}

func (h *segmentHeap) release(at, end int) {
	for ; at < end; at += 64 - at%64 {
		// order(granule): the memory was used and discarded before claim can take it.
		h.taken[at/64].And(^mask(at, end))
	}
}

func (h *segmentHeap) Free(ref Ref, n int) error {
	// Discarding also zeroes the memory for its next owner.
	if err := h.segment.Discard(int(ref), granules(n)*granule); err != nil {
		return err
	}
	first := (int(ref) - h.off) / granule
	h.release(first, first+granules(n))
	return nil
}

func (h *segmentHeap) Locate(buf []byte) Ref {
	if off := overlay.Address(buf) - overlay.Address(h.mem); off < uint64(len(h.mem)) {
		return Ref(h.off) + Ref(off)
	}
	return 0
}

func (h *segmentHeap) Resolve(ref Ref, n int) []byte {
	off, size := uint64(ref)-uint64(h.off), uint64(len(h.mem))
	if off > size || uint64(n) > size-off {
		return nil
	}
	return h.mem[off:][:n:n]
}
