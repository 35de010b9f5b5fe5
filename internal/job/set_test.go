//go:build linux

package job

import (
	"slices"
	"sync"
	"testing"
)

func TestSet(t *testing.T) {
	var s Set
	members := []int{0, 63, 64, 65, 700, MaxRanks - 1}
	var all sync.WaitGroup
	for rank := range MaxRanks {
		all.Go(func() {
			if s.Add(rank); !slices.Contains(members, rank) {
				s.Remove(rank)
			}
		})
	}
	all.Wait()
	for n := range MaxRanks {
		below, is := slices.BinarySearch(members, n)
		if got := slices.Collect(s.Below(n)); !slices.Equal(got, members[:below]) || s.Has(n) != is {
			t.Fatalf("Below(%d) is %v, and Has is %v", n, got, s.Has(n))
		}
	}
	for rank := range s.Below(MaxRanks) {
		if s.Empty(rank + 1) {
			t.Errorf("empty with %d in it", rank)
		}
		s.Remove(rank)
	}
	if !s.Empty(MaxRanks) {
		t.Errorf("%v are left", slices.Collect(s.Below(MaxRanks)))
	}
}
