package job

import (
	"iter"
	"math/bits"
	"sync/atomic"
)

// A Set is a set of ranks in shared memory. Its operations are sequentially
// consistent, and those that change nothing write nothing.
type Set [MaxRanks / 64]atomic.Uint64

func (s *Set) locate(rank int) (*atomic.Uint64, uint64) {
	return &s[uint(rank)/64], 1 << (uint(rank) % 64)
}

// Has reports whether the rank is in the set.
func (s *Set) Has(rank int) bool {
	word, bit := s.locate(rank)
	return word.Load()&bit != 0
}

// Add puts the rank in the set.
func (s *Set) Add(rank int) {
	if word, bit := s.locate(rank); word.Load()&bit == 0 {
		word.Or(bit)
	}
}

// Remove takes the rank out of the set.
func (s *Set) Remove(rank int) {
	if word, bit := s.locate(rank); word.Load()&bit != 0 {
		word.And(^bit)
	}
}

// Empty reports whether the set has none of the first n ranks.
func (s *Set) Empty(n int) bool {
	for i := range (n + 63) / 64 {
		if s[i].Load() != 0 {
			return false
		}
	}
	return true
}

// Below yields the members that are less than n. The loop may change the set.
func (s *Set) Below(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for base := 0; base < n; base += 64 {
			for word := s[base/64].Load(); word != 0; word &= word - 1 {
				if rank := base + bits.TrailingZeros64(word); rank >= n || !yield(rank) {
					return
				}
			}
		}
	}
}
