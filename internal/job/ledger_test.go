//go:build linux

package job

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/overlay"
)

const mib = 1 << 20

// A cgroup counts what is committed in it.
type cgroup struct {
	limit       int64
	used, looks atomic.Int64
}

func (c *cgroup) spare() host.Limit {
	defer runtime.Gosched() // so that the answer is out of date
	c.looks.Add(1)
	return host.Limit{Name: "the cgroup", Left: c.limit - c.used.Load()}
}

func (c *cgroup) back(_, n int) error {
	runtime.Gosched()
	c.used.Add(int64(n))
	return nil
}

func TestRanksTogetherStayWithinTheLimit(t *testing.T) {
	const ranks = 8
	for _, n := range []int{granule, mib, 10 * mib, 60 * mib} {
		var l ledger
		var all sync.WaitGroup
		c := cgroup{limit: 200 * mib}
		for range ranks {
			all.Go(func() {
				for l.commit(n, c.spare, c.back) == nil {
				}
			})
		}
		finishes(t, "the committing", all.Wait)
		if used := c.used.Load(); used > c.limit+unchecked || used < c.limit-int64(n+ranks*commitStep) || l.granted.Load() != l.resolved.Load() {
			t.Errorf("requests for %d took %d of %d; %d were granted and %d resolved", n, used, c.limit, l.granted.Load(), l.resolved.Load())
		}
	}
}

func TestSmallRequestsRarelyLook(t *testing.T) {
	var l ledger
	c := cgroup{limit: 1 << 30}
	for range 10 * unchecked / os.Getpagesize() {
		if err := l.commit(1, c.spare, c.back); err != nil {
			t.Fatal(err)
		}
	}
	if looks := c.looks.Load(); looks != 10 {
		t.Errorf("%d looks, want 10", looks)
	}
}

func TestCommitStopsWhenOthersTakeTheMemory(t *testing.T) {
	var l ledger
	c := cgroup{limit: 100 * mib}
	err := l.commit(80*mib, c.spare, func(off, n int) error { return c.back(off, 2*n) })
	if wantError(t, err, "the cgroup leaves"); c.used.Load() > c.limit || l.granted.Load() != l.resolved.Load() {
		t.Errorf("%d bytes are used; %d were granted and %d resolved", c.used.Load(), l.granted.Load(), l.resolved.Load())
	}
}

func TestAllocIsRefusedForWantOfMemory(t *testing.T) {
	j := create(t, Config{Ranks: 1, Tuning: "heap=64m"})
	j.heap.(*segmentHeap).spare = func() host.Limit {
		var stat unix.Stat_t
		_ = unix.Fstat(int(j.File().Fd()), &stat)
		return host.Limit{Name: "the cgroup", Left: 20*mib - stat.Blocks*512}
	}
	for range 2 {
		ref, _, err := j.Heap().Alloc(12*mib, true)
		if err != nil {
			t.Fatal(err)
		}
		_, _, err = j.Heap().Alloc(12*mib, true)
		if wantError(t, err, "no memory for 12582912 bytes: the cgroup leaves"); j.Heap().Free(ref, 12*mib) != nil {
			t.Fatal("cannot free")
		}
	}
	wantEmpty(t, j)
}

func TestMemoryThatTheSystemKeepsIsReused(t *testing.T) {
	j := create(t, Config{Ranks: 1, Tuning: "heap=64m"})
	h, c := j.heap.(*segmentHeap), cgroup{limit: 3 * mib}
	h.punches, h.spare = false, c.spare
	for range 3 {
		ref, mem, err := h.Alloc(2*mib, true)
		if err != nil || !bytes.Equal(mem, make([]byte, 2*mib)) {
			t.Fatalf("got %v, or memory that is not zeroed", err)
		}
		mem[0] = 1
		c.used.Store(2 * mib)
		_, _, refused := h.Alloc(2*mib, true)
		if err := h.Free(ref, 2*mib); err != nil || refused == nil {
			t.Fatal("more was granted than there is:", errors.Join(err, refused))
		}
	}
}

func TestPrivateMemoryIsResident(t *testing.T) {
	mem, page := must(Private(16*mib)), os.Getpagesize()
	for at := 0; at < len(mem); at += mib {
		var resident byte
		start := uintptr(overlay.Address(mem[at:])) &^ uintptr(page-1)
		if _, _, errno := unix.Syscall(unix.SYS_MINCORE, start, 1, uintptr(unsafe.Pointer(&resident))); errno != 0 || resident&1 == 0 {
			t.Fatalf("the page at %d is not in memory, so no cgroup has counted it; errno %d", at, errno)
		}
	}
}

func TestARefusalMakesNoMemoryCountAsKept(t *testing.T) {
	h := create(t, Config{Ranks: 1, Tuning: "heap=256m"}).heap.(*segmentHeap)
	h.punches, h.spare = false, func() host.Limit { return host.Limit{Name: "a cgroup", Left: 10 * mib} }
	below, _, err := h.Alloc(50*mib, false) // another rank's, which is about to be refused too
	if err != nil {
		t.Fatal(err)
	}
	_, _, above := h.Alloc(50*mib, true)
	if err := h.commit(below, 50*mib); above == nil || err == nil {
		t.Errorf("50 MiB were granted with 10 to spare: %v, %v", above, err)
	}
}
