//go:build linux

package job

import (
	"math/rand/v2"
	"sync"
	"testing"
)

// The search would find the bits that this test clears behind the tree's back, if
// it looked at the words before its answer.
func TestSearchSkipsAFragmentedRegion(t *testing.T) {
	const holes = 20_000
	b := bitmapOf(3 * holes)
	for i := range holes {
		b.acquire(2*i+1, 1)
	}
	for i := range 2*holes/64 - 2 {
		b.taken[i].Store(0)
	}
	if first, ok := b.find(2); !ok || first != 2*holes {
		t.Errorf("found %d and %v, want %d", first, ok, 2*holes)
	}
}

func TestRankThatStopsMidAllocationHoldsNobodyUp(t *testing.T) {
	for _, word := range []uint64{^uint64(0), 0x5555555555555555 << 1} {
		b := bitmapOf(8 * 64)
		b.acquire(0, 64)
		b.taken[1].Store(word)
		finishes(t, "the search", func() {
			if first, ok := b.take(2); !ok || first != 128 {
				t.Errorf("after the word %#x, took %d and %v", word, first, ok)
			}
		})
	}
}

func TestTreeIsExactOnceNobodyChangesIt(t *testing.T) {
	b := bitmapOf(16 * 64)
	for range 200 {
		var all sync.WaitGroup
		for range 4 {
			all.Go(func() {
				for range 20 {
					count := 1 + rand.IntN(200)
					if first, ok := b.take(count); ok {
						b.release(first, first+count)
					}
				}
			})
		}
		finishes(t, "the allocating", all.Wait)
		if got, want := b.summary(1), (summary{b.size, b.size, b.size}); got != want {
			t.Fatalf("an empty bitmap has the summary %+v", got)
		}
	}
}

func TestAStaleSummaryRefusesNothing(t *testing.T) {
	b := bitmapOf(16 * 64)
	b.acquire(0, 70)
	b.nodes[1].longest.Store(uint32(b.width(1))) // as a caller that is in the middle of refresh may leave it
	if first, ok := b.take(600); !ok || first != 70 {
		t.Errorf("got %d, %v", first, ok)
	}
	if first, ok := b.take(600); ok {
		t.Errorf("got %d in a heap with no room", first)
	}
}
