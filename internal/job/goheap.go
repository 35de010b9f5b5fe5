package job

import (
	"sync"

	"github.com/shmrun/shmrun/internal/overlay"
)

// A goHeap serves goroutine ranks, which can address all of each other's
// memory. A Ref is an address, so whoever gives one out keeps its memory alive.
type goHeap struct {
	mu   sync.Mutex
	used int
	room int
	live map[Ref][]byte
}

func (h *goHeap) Alloc(n int, _ bool) (Ref, []byte, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if n > h.room-h.used {
		return 0, nil, errNoRoom(n, h.room)
	}
	mem := overlay.Make(n)
	h.used += n
	h.live[h.Locate(mem)] = mem
	return h.Locate(mem), mem, nil
}

func (h *goHeap) Free(ref Ref, n int) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.used -= n
	delete(h.live, ref)
	return nil
}

func (*goHeap) Locate(buf []byte) Ref { return Ref(overlay.Address(buf)) }

func (*goHeap) Resolve(ref Ref, n int) []byte {
	if ref == 0 {
		return nil
	}
	return overlay.Borrow(uint64(ref), n)
}
