package job

import (
	"math/bits"
	"structs"
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// A bitmap is a first-fit allocator with a bit per granule. An allocation sets its bits
// word by word and backs out if it meets another's, so nobody ever waits.
//
// A binary tree over the words summarizes their free runs, as in Go's page allocator, so
// a search takes logarithmic time however fragmented the heap is. Only the bits decide
// who owns a granule. The tree is exact whenever nobody is changing it, and a caller
// that finds it wrong repairs it. In a heap that is nearly full, bits that one caller is
// backing out of may get another refused.
type bitmap struct {
	size  int             // in granules; the bits after them stay clear
	taken []atomic.Uint64 // a power of two of them
	nodes []node          // 1 is the root, i has the children 2i and 2i+1, and taken continues the numbering
}

// A summary is the lengths of the free runs in a range of granules.
type summary struct{ start, longest, end int }

// A node holds a summary, with each length subtracted from the width of the range, so
// that zero means all free. Whoever changes a word below the node updates it.
type node struct {
	_                   structs.HostLayout
	start, longest, end atomic.Uint32
}

func bitmapWords(size int) int { return 1 << bits.Len(uint(max(size-1, 0)/64)) }

// bitmapSize returns the memory that a bitmap of size granules needs.
func bitmapSize(size int) int { return bitmapWords(size) * (8 + overlay.Size[node]()) }

func newBitmap(mem []byte, size int) bitmap {
	words := bitmapWords(size)
	return bitmap{size, overlay.Slice[atomic.Uint64](mem, words), overlay.Slice[node](mem[8*words:], words)}
}

// take allocates the first run of count free granules.
func (b *bitmap) take(count int) (first int, ok bool) {
	for {
		if first, ok = b.find(count); !ok {
			first, ok = b.scan(count)
		}
		if !ok || b.acquire(first, count) {
			return first, ok
		}
	}
}

// scan is find without the tree, which may understate a run while another caller
// changes it. Only a request that is about to be refused pays for that.
func (b *bitmap) scan(count int) (first int, ok bool) {
	for at := 0; at < b.size && at-first < count; {
		if word := b.taken[at/64].Load() >> (at % 64); word&1 == 0 {
			at += min(bits.TrailingZeros64(word), 64-at%64)
		} else {
			at += bits.TrailingZeros64(^word)
			first = at
		}
	}
	return first, count <= b.size-first
}

// find returns the first run of count free granules.
func (b *bitmap) find(count int) (first int, ok bool) {
	for b.summary(1).longest >= count {
		if first, ok = b.descend(count); ok {
			return first, count <= b.size-first
		}
		b.refresh(first, first+1)
	}
	return 0, false
}

// descend follows the summaries to a free run, or else to a word that shows them to be
// wrong.
func (b *bitmap) descend(count int) (first int, ok bool) {
	i := 1
	for i < len(b.taken) {
		left, middle := b.summary(2*i), first+b.width(2*i)
		switch {
		case left.longest >= count:
			i = 2 * i
		case left.end+b.summary(2*i+1).start >= count:
			return middle - left.end, true
		default:
			i, first = 2*i+1, middle
		}
	}
	starts := ^b.taken[i-len(b.taken)].Load()
	for range min(count-1, 64) {
		starts &= starts >> 1
	}
	return first + bits.TrailingZeros64(starts)%64, starts != 0
}

// width returns the number of granules below node i.
func (b *bitmap) width(i int) int { return 64 * len(b.taken) >> (bits.Len(uint(i)) - 1) }

func (b *bitmap) summary(i int) summary {
	if i < len(b.nodes) {
		n, width := &b.nodes[i], b.width(i)
		return summary{width - int(n.start.Load()), width - int(n.longest.Load()), width - int(n.end.Load())}
	}
	word := b.taken[i-len(b.taken)].Load()
	s := summary{start: bits.TrailingZeros64(word), end: bits.LeadingZeros64(word)}
	for free := ^word; free != 0; {
		free >>= bits.TrailingZeros64(free)
		run := bits.TrailingZeros64(^free)
		s.longest, free = max(s.longest, run), free>>run
	}
	return s
}

// merged returns the summary that node i should have, given its children's.
func (b *bitmap) merged(i int) summary {
	left, right, half := b.summary(2*i), b.summary(2*i+1), b.width(2*i)
	s := summary{left.start, max(left.longest, left.end+right.start, right.longest), right.end}
	if left.start == half {
		s.start += right.start
	}
	if right.end == half {
		s.end += left.end
	}
	return s
}

// refresh brings the nodes above granules [at, end) up to date.
func (b *bitmap) refresh(at, end int) {
	low, high := len(b.taken)+at/64, len(b.taken)+(end-1)/64
	for low > 1 {
		low, high = low/2, high/2
		for i := low; i <= high; i++ {
			// Whoever stores looks again, so the last store to a node is right.
			for s := b.merged(i); s != b.summary(i); s = b.merged(i) {
				n, width := &b.nodes[i], b.width(i)
				n.start.Store(uint32(width - s.start))
				n.longest.Store(uint32(width - s.longest))
				n.end.Store(uint32(width - s.end))
			}
		}
	}
}

// mask returns the bits of granules [at, end) that lie in at's word.
func mask(at, end int) uint64 {
	return ^uint64(0) >> (64 - min(end-at, 64-at%64)) << (at % 64)
}

func (b *bitmap) acquire(first, count int) bool {
	defer b.refresh(first, first+count)
	for at, end := first, first+count; at < end; at += 64 - at%64 {
		word, want := &b.taken[at/64], mask(at, end)
		// order(granule): pairs with the clearing in release.
		if old := word.Load(); old&want != 0 || !word.CompareAndSwap(old, old|want) {
			b.release(first, at)
			return false
		}
	}
	return true
}

func (b *bitmap) release(first, end int) {
	for at := first; at < end; at += 64 - at%64 {
		// order(granule): the memory was used and discarded before acquire can take it.
		b.taken[at/64].And(^mask(at, end))
	}
	b.refresh(first, end)
}
