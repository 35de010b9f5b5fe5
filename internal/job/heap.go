package job

import (
	"cmp"
	"errors"
	"fmt"
	"structs"
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// A Ref names memory in a way that every rank understands. Zero names none.
type Ref uint64

// A Heap is memory that every rank of a job can address. Its methods are safe
// from any goroutine of any rank, and one rank may free what another allocated.
type Heap interface {
	// Alloc returns n > 0 zeroed bytes, aligned for any type. With commit they
	// are backed by memory at once, or refused if the machine or a cgroup has too
	// little to spare; without, page by page as they are touched.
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
		return &goHeap{job: j, live: map[Ref][]byte{}}
	}
	return newSegmentHeap(j)
}

// heapUsage is the heap's accounts, in bytes. Any rank writes them.
type heapUsage struct {
	_      structs.HostLayout
	used   atomic.Int64
	areas  atomic.Int64 // of those, from NewArea
	ledger ledger
}

// NewArea returns n bytes of the heap for a communicator's collective area, or zero if
// there is no room. Collectives can work without an area and Alloc has no such fallback,
// so areas get at most a quarter of the heap.
func (j *Job) NewArea(n int) (ref Ref) {
	areas, size := &j.header.heap.areas, int64(overlay.RoundUp(n, granule))
	if areas.Add(size) <= int64(j.Tuning.Heap/4) {
		ref, _, _ = j.heap.Alloc(n, false)
	}
	if ref == 0 {
		areas.Add(-size)
	}
	return ref
}

// FreeArea releases what NewArea returned.
func (j *Job) FreeArea(ref Ref, n int) {
	if j.heap.Free(ref, n) == nil { // nobody could act on a failure, which loses only the area
		j.header.heap.areas.Add(-int64(overlay.RoundUp(n, granule)))
	}
}

// noArea, which is no valid Ref, records that the world has no collective area.
const noArea = 1

// WorldArea returns the n bytes of the heap that the world's collectives use,
// or zero if there is no room. Every rank gets the same answer.
func (j *Job) WorldArea(n int) Ref {
	j.worldAreaMu.Lock()
	defer j.worldAreaMu.Unlock()
	if j.header.worldArea.Load() == 0 {
		ref, _, err := j.heap.Alloc(n, false)
		if err != nil {
			j.header.worldArea.CompareAndSwap(0, noArea)
		} else if !j.header.worldArea.CompareAndSwap(0, uint64(ref)) {
			_ = j.heap.Free(ref, n) // untouched, so at worst address space is lost
		}
	}
	return Ref(j.header.worldArea.Load() &^ noArea)
}

// errNoRoom says what fills the heap, and what decided its size.
func (j *Job) errNoRoom(n int) error {
	size, used := j.Tuning.Heap, j.header.heap.used.Load()
	text := fmt.Sprintf("no room for %d bytes in a shared heap of %d (set by %s)", n, size, cmp.Or(j.Config.HeapLimit, "the tuning key heap"))
	if n <= size {
		text += fmt.Sprintf(", of which %d are in use", used)
		if areas := j.header.heap.areas.Load(); areas > 0 {
			text += fmt.Sprintf(", %d of them by communicators that have not been freed", areas)
		}
		if int64(n) <= int64(size)-used && !j.InProcess() {
			text += ", and the rest is in smaller pieces"
		}
	}
	return errors.New(text)
}
