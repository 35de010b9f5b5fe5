package job

import (
	"fmt"
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/overlay"
)

// A Ref names memory in a way that every rank understands. Zero names none.
type Ref uint64

// A Heap is memory that every rank of a job can address. Its methods are safe
// from any goroutine of any rank, and one rank may free what another allocated.
type Heap interface {
	// Alloc returns n > 0 zeroed bytes, aligned for any type. With commit they
	// are backed by memory at once; without, page by page as they are touched.
	Alloc(n int, commit bool) (Ref, []byte, error)
	// Free releases what Alloc returned.
	Free(ref Ref, n int) error
	// Locate returns the Ref of buf, or zero if other ranks cannot address it.
	Locate(buf []byte) Ref
	// Resolve returns the n bytes at ref, or nil if there are none.
	Resolve(ref Ref, n int) []byte
}

func newHeap(j *Job) Heap {
	if j.InProcess() {
		return &goHeap{room: j.Tuning.Heap, live: map[Ref][]byte{}}
	}
	bitmap := j.part(j.layout.bitmap)
	return &segmentHeap{
		segment: j.segment,
		off:     j.layout.heap.off,
		mem:     j.part(j.layout.heap),
		taken:   overlay.Slice[atomic.Uint64](bitmap, len(bitmap)/8),
	}
}

// noBoard is no Ref.
const noBoard = 1

// WorldBoard returns the n bytes of the heap that the world's collectives use,
// or zero if there is no room. Every rank gets the same answer.
func (j *Job) WorldBoard(n int) Ref {
	j.founding.Lock()
	defer j.founding.Unlock()
	if j.header.board.Load() == 0 {
		ref, _, err := j.heap.Alloc(n, false)
		if err != nil {
			j.header.board.CompareAndSwap(0, noBoard)
		} else if !j.header.board.CompareAndSwap(0, uint64(ref)) {
			_ = j.heap.Free(ref, n) // untouched, so at worst address space is lost
		}
	}
	return Ref(j.header.board.Load() &^ noBoard)
}

func errNoRoom(n, size int) error {
	return fmt.Errorf("no room for %d bytes in a shared heap of %d", n, size)
}
