package job

import (
	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/overlay"
)

// A segmentHeap serves ranks that are processes. Its granules are large, but only
// the pages of them that are used cost memory. A Ref is an offset in the segment.
type segmentHeap struct {
	bitmap
	job     *Job
	off     int
	mem     []byte
	spare   func() host.Limit
	kept    []bool // for each granule, whether it has stayed in memory since it was freed. Its owner writes
	punches bool   // whether the system takes back what is freed
}

func newSegmentHeap(j *Job) *segmentHeap {
	heap := j.layout.heap
	return &segmentHeap{
		bitmap:  newBitmap(j.part(j.layout.bitmap), heap.size/granule),
		kept:    overlay.Slice[bool](j.part(j.layout.kept), heap.size/granule),
		job:     j,
		off:     heap.off,
		mem:     j.part(heap),
		spare:   host.SpareMemory,
		punches: host.PunchesHoles(j.File(), heap.end()),
	}
}

func granules(n int) int { return (n-1)/granule + 1 }

func (h *segmentHeap) Alloc(n int, commit bool) (Ref, []byte, error) {
	first, ok := h.take(granules(n))
	if !ok {
		return 0, nil, h.job.errNoRoom(n)
	}
	h.job.header.heap.used.Add(int64(granules(n) * granule))
	ref := Ref(h.off + first*granule)
	if commit {
		if err := h.commit(ref, n); err != nil {
			return 0, nil, err
		}
	}
	return ref, h.Resolve(ref, n), nil
}

// commit backs a new allocation with memory, or else frees it.
func (h *segmentHeap) commit(ref Ref, n int) error {
	first, reached := (int(ref)-h.off)/granule, 0
	for at := 0; at < granules(n); at++ {
		if h.kept[first+at] {
			continue
		}
		start := at * granule
		for at < granules(n) && !h.kept[first+at] {
			at++
		}
		err := h.job.header.heap.ledger.commit(min(at*granule, n)-start, h.spare, func(off, n int) error {
			reached = start + off + n
			return h.job.segment.Commit(int(ref)+start+off, n)
		})
		if err != nil {
			// Only what was reached, since discarding may have to touch it.
			_ = h.free(ref, n, reached) // the first error says more
			return err
		}
	}
	return nil
}

func (h *segmentHeap) Free(ref Ref, n int) error { return h.free(ref, n, n) }

// free releases n bytes, of which only the first dirty can have been used.
func (h *segmentHeap) free(ref Ref, n, dirty int) error {
	// Discarding also zeroes the memory for its next owner.
	dirty = overlay.RoundUp(dirty, granule)
	if err := h.job.segment.Discard(int(ref), dirty); err != nil {
		return err
	}
	first := (int(ref) - h.off) / granule
	for at := 0; !h.punches && at < dirty/granule; at++ {
		h.kept[first+at] = true
	}
	h.release(first, first+granules(n))
	h.job.header.heap.used.Add(-int64(granules(n) * granule))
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
