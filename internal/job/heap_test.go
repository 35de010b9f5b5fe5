//go:build linux

package job

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

func withHeap(ranks, granules int) Config {
	return Config{Ranks: ranks, Tuning: fmt.Sprint("heap=", granules*granule)}
}

// wantEmpty checks that the whole heap can be had in one piece, and no more.
func wantEmpty(t *testing.T, j *Job) {
	t.Helper()
	if _, _, err := j.Heap().Alloc(j.Tuning.Heap, false); err != nil {
		t.Errorf("after everything was freed: %v", err)
	}
	_, _, err := j.Heap().Alloc(1, false)
	wantError(t, err, "no room for 1 bytes")
}

func TestHeapMemoryIsZeroedAndAddressable(t *testing.T) {
	bothKinds(t, withHeap(1, 4), func(t *testing.T, j *Job) {
		h := j.Heap()
		for _, n := range []int{4 * granule, 1, granule + 1, 4 * granule} {
			ref, mem, err := h.Alloc(n, n%2 == 0)
			if err != nil || !bytes.Equal(mem, make([]byte, n)) || cap(mem) != n || overlay.Address(mem)%pair != 0 {
				t.Fatalf("Alloc(%d) gave %v, or %d bytes at %#x that may not be zeros", n, err, cap(mem), overlay.Address(mem))
			}
			if last := h.Resolve(h.Locate(mem[n-1:]), 1); h.Locate(mem) != ref || &last[0] != &mem[n-1] {
				t.Fatalf("%d bytes at %#x are located at %#x", n, ref, h.Locate(mem))
			}
			copy(mem, bytes.Repeat([]byte{0xff}, n))
			if err := h.Free(ref, n); err != nil {
				t.Fatal(err)
			}
		}
		for _, n := range []int{4*granule + 1, math.MaxInt} {
			_, _, err := h.Alloc(n, true)
			wantError(t, err, fmt.Sprintf("no room for %d bytes in a shared heap of %d", n, 4*granule))
		}
		if got := h.Resolve(0, 1); got != nil {
			t.Errorf("the zero Ref names %v", got)
		}
		wantEmpty(t, j)
	})
}

func TestOnlyTheHeapHasRefs(t *testing.T) {
	j := create(t, withHeap(1, 1))
	h, start := j.Heap(), Ref(j.layout.heap.off)
	for _, buf := range [][]byte{nil, make([]byte, 1), j.Ring(0, 0)} {
		if ref := h.Locate(buf); ref != 0 {
			t.Errorf("memory at %#x has the Ref %#x", overlay.Address(buf), ref)
		}
	}
	for _, c := range []struct {
		ref Ref
		n   int
	}{{start - 1, 1}, {start, granule + 1}, {start + granule, 1}, {start + 1, -1}, {start + 1, math.MaxInt}, {math.MaxUint64, 2}} {
		if got := h.Resolve(c.ref, c.n); got != nil {
			t.Errorf("%d bytes at %#x resolve, in a heap of %d at %#x", c.n, c.ref, granule, start)
		}
	}
}

func TestHeapIsFirstFit(t *testing.T) {
	const total = 3*64 + 9 // runs cross words, and the last word is not whole
	j := create(t, withHeap(1, total))
	random, model, refusals := rand.New(rand.NewPCG(1, 2)), make([]byte, total), 0
	var held []span
	for range 5000 {
		if i := random.IntN(2*len(held) + 1); i < len(held) {
			if err := j.Heap().Free(Ref(j.layout.heap.off+held[i].off*granule), held[i].size*granule); err != nil {
				t.Fatal(err)
			}
			clear(model[held[i].off:held[i].end()])
			held = slices.Delete(held, i, i+1)
			continue
		}
		count := 1 + random.IntN(1<<random.IntN(9))
		want := bytes.Index(model, make([]byte, count))
		ref, _, err := j.Heap().Alloc(count*granule-random.IntN(granule), false)
		switch got := (int(ref) - j.layout.heap.off) / granule; {
		case want < 0 && err != nil:
			refusals++
		case err != nil || got != want:
			t.Fatalf("%d granules went to %d with error %v, want %d in %v", count, got, err, want, model)
		default:
			copy(model[want:], bytes.Repeat([]byte{1}, count))
			held = append(held, span{want, count})
		}
	}
	if refusals == 0 {
		t.Error("the heap never filled")
	}
}

func bitmapOf(granules int) *bitmap {
	return new(newBitmap(overlay.Make(bitmapSize(granules)), granules))
}

func TestAcquireBacksOutOfAnothersRun(t *testing.T) {
	h := bitmapOf(3 * 64)
	if !h.acquire(0, 2) || !h.acquire(130, 1) || h.acquire(2, 140) {
		t.Fatal("runs that are apart failed, or one that overlaps succeeded")
	}
	if got := [...]uint64{h.taken[0].Load(), h.taken[1].Load(), h.taken[2].Load()}; got != [...]uint64{3, 0, 4} {
		t.Errorf("the bitmap is %#x", got)
	}
}

// The bitmap alone, on memory that the race detector sees, is all that orders
// the owners of a granule.
func TestBitmapHandsEachGranuleToOneOwner(t *testing.T) {
	h, owners := bitmapOf(3*64), make([]int, 3*64)
	var all sync.WaitGroup
	for self := 1; self <= 4; self++ {
		all.Go(func() {
			for range 2000 {
				count := 1 + rand.IntN(100)
				first, ok := h.find(count)
				if runtime.Gosched(); !ok || !h.acquire(first, count) {
					continue
				}
				run := owners[first:][:count]
				if other := slices.Max(run); other != 0 {
					t.Errorf("%d acquired %d granules at %d, where %d has some", self, count, first, other)
				}
				copy(run, slices.Repeat([]int{self}, count))
				runtime.Gosched()
				clear(run)
				h.release(first, first+count)
			}
		})
	}
	if finishes(t, "the allocating", all.Wait); !h.acquire(0, len(owners)) {
		t.Error("some granules were never released")
	}
}

// churn allocates runs that cross the bitmap's words, and marks their ends.
func churn(m *Member) error {
	h, mark := m.Job().Heap(), byte(m.Rank()+1)
	for done := 0; done < 100; {
		n := 1 + rand.IntN(70*granule)
		ref, mem, err := h.Alloc(n, false)
		if err != nil {
			yield()
			continue
		}
		found := mem[0] | mem[n-1]
		mem[0], mem[n-1] = mark, mark
		if yield(); found != 0 || mem[0] != mark || mem[n-1] != mark {
			return fmt.Errorf("rank %d found %d in %d new bytes at %#x, and then %d and %d", m.Rank(), found, n, ref, mem[0], mem[n-1])
		}
		if err := h.Free(ref, n); err != nil {
			return err
		}
		done++
	}
	return nil
}

func TestRanksShareTheHeap(t *testing.T) {
	bothKinds(t, withHeap(4, 150), func(t *testing.T, j *Job) {
		play(t, j, "churn", 0, 1, 2, 3)()
		wantEmpty(t, j)
	})
}

func found(m *Member) error {
	m.Cells()[0].Word.Store(uint64(m.Job().WorldArea(granule)))
	return nil
}

func TestRanksAgreeOnTheWorldsArea(t *testing.T) {
	for _, granules := range []int{0, 4} {
		bothKinds(t, withHeap(4, granules), func(t *testing.T, j *Job) {
			play(t, j, "found", 0, 1, 2, 3)()
			worldArea := j.WorldArea(granule)
			for rank := range 4 {
				if got := Ref(j.Member(rank).Cells()[0].Word.Load()); got != worldArea || (got == 0) != (granules == 0) {
					t.Errorf("in a heap of %d granules, rank %d has the area %#x and we have %#x", granules, rank, got, worldArea)
				}
			}
			if worldArea != 0 && j.Heap().Free(worldArea, granule) == nil {
				wantEmpty(t, j)
			}
		})
	}
}
