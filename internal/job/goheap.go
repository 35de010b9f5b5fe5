package job

import (
	"os"
	"runtime/debug"
	"sync"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/overlay"
)

// A goHeap serves goroutine ranks, which can address all of each other's
// memory. A Ref is an address, so whoever gives one out keeps its memory alive.
type goHeap struct {
	job  *Job
	mu   sync.Mutex
	live map[Ref][]byte
}

func (h *goHeap) Alloc(n int, commit bool) (ref Ref, mem []byte, err error) {
	if !h.reserve(n) {
		return 0, nil, h.job.errNoRoom(n)
	}
	if !commit {
		mem = overlay.Make(n)
	} else if mem, err = Private(n); err != nil {
		h.job.header.heap.used.Add(-int64(n))
		return 0, nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.live[h.Locate(mem)] = mem
	return h.Locate(mem), mem, nil
}

func (h *goHeap) reserve(n int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	used := &h.job.header.heap.used
	fits := int64(n) <= int64(h.job.Tuning.Heap)-used.Load()
	if fits {
		used.Add(int64(n))
	}
	return fits
}

func (h *goHeap) Free(ref Ref, n int) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.job.header.heap.used.Add(-int64(n))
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

// goLedger is for Go's heap, which all the jobs of a process draw on.
var goLedger ledger

// Private returns n > 0 zeroed bytes of Go's heap, aligned for any type and backed
// by memory. Where make would get the process killed, it returns an error.
func Private(n int) ([]byte, error) {
	mem, err := makeCommitted(n)
	if err != nil {
		debug.FreeOSMemory() // garbage counts against the limits
		mem, err = makeCommitted(n)
	}
	return mem, err
}

func makeCommitted(n int) ([]byte, error) {
	var mem []byte
	spare := func() host.Limit {
		if mem != nil { // it is mapped, and only has to be touched
			return host.SpareMemory()
		}
		return host.Tightest(host.SpareMemory(), host.GoHeapSpace())
	}
	err := goLedger.commit(n, spare, func(off, size int) error {
		if mem == nil {
			mem = overlay.Make(n)
		}
		for at := off; at < off+size; at += os.Getpagesize() {
			mem[at] = 0
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return mem, nil
}
