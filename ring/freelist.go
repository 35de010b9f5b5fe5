package ring

import (
	"fmt"
	"structs"
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// A link is a fragment's index plus one. Zero ends a list.
type link struct {
	_    structs.HostLayout
	next atomic.Uint32
	_    [line - 4]byte
}

// A FreeList is a set of equal fragments with one owner, who takes them, and
// any number of borrowers, who read them and give them back. Each makes its own
// FreeList over the same memory.
type FreeList struct {
	returned *link  // borrowers push, the owner swaps out
	links    []link // written by whoever holds the fragment
	data     []byte
	size     int

	// Only the owner uses these.
	fresh int    // fragments from here on have never been taken
	stash uint32 // the list last swapped out
}

// FreeListSize returns how much memory count fragments of size bytes need.
func FreeListSize(count, size int) int {
	return (count+1)*line + count*size
}

// NewFreeList returns the free-list in mem, which starts on a 64-byte line and
// was zeroed before anyone used it. The size is a multiple of 64.
func NewFreeList(mem []byte, count, size int) (*FreeList, error) {
	switch {
	case count < 0 || size <= 0 || size%line != 0:
		return nil, fmt.Errorf("ring: %d fragments of %d bytes; the size must be a positive multiple of %d", count, size, line)
	case len(mem) < line || (len(mem)-line)/(size+line) < count:
		return nil, fmt.Errorf("ring: %d bytes of memory are too few for %d fragments of %d", len(mem), count, size)
	case overlay.Address(mem)%line != 0:
		return nil, fmt.Errorf("ring: memory at %#x does not start on a %d-byte line", overlay.Address(mem), line)
	}
	links := overlay.Slice[link](mem, count+1)
	return &FreeList{returned: &links[0], links: links[1:], data: mem[(count+1)*line:], size: size}, nil
}

// Take returns a free fragment and its index, or nil if all are out. Only the
// owner calls it, from one goroutine at a time. It prefers fragments that have
// been used, so memory is touched only as far as the traffic needs. An error
// means that the list is corrupt.
func (f *FreeList) Take() (fragment []byte, index int, err error) {
	if f.stash == 0 && f.returned.next.Load() != 0 {
		// order(fragment): pairs with the compare-and-swap in Return.
		f.stash = f.returned.next.Swap(0)
	}
	switch {
	case uint64(f.stash) > uint64(f.fresh):
		return nil, 0, fmt.Errorf("ring: fragment %d was returned, but only %d have been taken", f.stash-1, f.fresh)
	case f.stash != 0:
		index = int(f.stash - 1)
		f.stash = f.links[index].next.Load()
	case f.fresh < len(f.links):
		index = f.fresh
		f.fresh++
	default:
		return nil, 0, nil
	}
	fragment, err = f.Fragment(index)
	return fragment, index, err
}

// Fragment returns the fragment with the given index, which may be one that
// another process sent.
func (f *FreeList) Fragment(index int) ([]byte, error) {
	if uint(index) >= uint(len(f.links)) {
		return nil, fmt.Errorf("ring: fragment %d of %d", index, len(f.links))
	}
	return f.data[index*f.size:][:f.size:f.size], nil
}

// Return gives back, once, a fragment that was taken. Any goroutine may call
// it. It panics on an index that [FreeList.Fragment] would refuse.
func (f *FreeList) Return(index int) {
	for {
		top := f.returned.next.Load()
		f.links[index].next.Store(top)
		// order(fragment): we have finished reading it before the owner's
		// swap in Take can see it.
		if f.returned.next.CompareAndSwap(top, uint32(index)+1) {
			return
		}
	}
}
