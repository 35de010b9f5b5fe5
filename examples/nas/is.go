package main

import (
	"fmt"
	"slices"

	"github.com/shmrun/shmrun/mpi"
)

const (
	isRounds  = 10
	isProbes  = 5
	isBuckets = 1024
)

// is is the integer sort benchmark: ten times over, it changes two keys and
// sorts them all across the ranks.
type is struct {
	keys, maxKey int

	probes [isProbes]probe // published
}

// A probe says that in round r, below + r·drift keys are less than the one at
// index.
type probe struct{ index, below, drift int }

func (p is) solve(c *mpi.Comm) (string, error) {
	lo, hi := block(c, p.keys)
	random := generator(314159265)
	random.skip(4 * lo)
	keys := make([]int32, hi-lo)
	for i := range keys {
		keys[i] = int32(float64(p.maxKey/4) * (random.draw() + random.draw() + random.draw() + random.draw()))
	}
	set := func(index, key int) {
		if lo <= index && index < hi {
			keys[index-lo] = int32(key)
		}
	}

	for round := 1; round <= isRounds; round++ {
		set(round, round)
		set(round+isRounds, p.maxKey-round)
		sorted, err := p.sort(c, keys)
		if err != nil {
			return "", err
		}
		if err := p.checkOrder(c, sorted); err != nil {
			return "", err
		}
		if err := p.checkProbes(c, round, keys, sorted); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%d keys in order, %d positions as published", p.keys, isRounds*isProbes), nil
}

// sort returns this rank's part of everyone's keys in order. Keys crowd the
// middle of their range, so a histogram decides where the parts meet.
func (p is) sort(c *mpi.Comm, keys []int32) ([]int32, error) {
	width := int32(p.maxKey / isBuckets)
	var mine, all [isBuckets]int
	for _, key := range keys {
		mine[key/width]++
	}
	if err := mpi.Allreduce(c, mine[:], all[:], mpi.Sum); err != nil {
		return nil, err
	}

	counts := make([]int, c.Size())
	before := 0
	for bucket, n := range all {
		owner := before * c.Size() / (p.keys + 1)
		counts[owner] += mine[bucket]
		before += n
	}
	got, _, err := mpi.Alltoallv(c, countingSort(keys), counts, nil)
	return countingSort(got), err
}

// countingSort returns a sorted copy of keys.
func countingSort(keys []int32) []int32 {
	if len(keys) == 0 {
		return nil
	}
	least := slices.Min(keys)
	counts := make([]int32, slices.Max(keys)-least+1)
	for _, key := range keys {
		counts[key-least]++
	}
	sorted := make([]int32, 0, len(keys))
	for i, n := range counts {
		for range n {
			sorted = append(sorted, least+int32(i))
		}
	}
	return sorted
}

// A span sums up a sequence of keys.
type span struct {
	length      int
	first, last int32
	disordered  bool
}

// join sums up a followed by b. It does not commute, and need not: a reduction
// keeps the lower ranks on the left.
func join(a, b span) span {
	switch {
	case a.length == 0:
		return b
	case b.length == 0:
		return a
	}
	return span{a.length + b.length, a.first, b.last, a.disordered || b.disordered || a.last > b.first}
}

// checkOrder checks that the ranks' parts, end to end, are in order and of the
// right length.
func (p is) checkOrder(c *mpi.Comm, sorted []int32) error {
	whole := make([]span, 1)
	if n := len(sorted); n > 0 {
		whole[0] = span{n, sorted[0], sorted[n-1], !slices.IsSorted(sorted)}
	}
	if err := mpi.AllreduceFunc(c, whole, whole, join); err != nil {
		return err
	}
	switch {
	case whole[0].length != p.keys:
		return fmt.Errorf("%w: %d keys after sorting, want %d", errUnverified, whole[0].length, p.keys)
	case whole[0].disordered:
		return fmt.Errorf("%w: keys out of order", errUnverified)
	}
	return nil
}

// checkProbes checks the positions to which the probed keys were sorted.
func (p is) checkProbes(c *mpi.Comm, round int, keys, sorted []int32) error {
	// One rank holds each probed key. The others add zero to it.
	lo, hi := block(c, p.keys)
	var probed [isProbes]int32
	for i, probe := range p.probes {
		if lo <= probe.index && probe.index < hi {
			probed[i] = keys[probe.index-lo]
		}
	}
	if err := mpi.Allreduce(c, probed[:], probed[:], mpi.Sum); err != nil {
		return err
	}

	var below [isProbes]int
	for i, key := range probed {
		below[i], _ = slices.BinarySearch(sorted, key)
	}
	if err := mpi.Allreduce(c, below[:], below[:], mpi.Sum); err != nil {
		return err
	}
	for i, probe := range p.probes {
		if want := probe.below + round*probe.drift; below[i] != want {
			return fmt.Errorf("%w: in round %d, %d keys are below key %d, want %d",
				errUnverified, round, below[i], probe.index, want)
		}
	}
	return nil
}
