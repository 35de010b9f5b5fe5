package bench

import (
	"math"
	"slices"
	"time"

	"github.com/shmrun/shmrun/mpi"
)

const (
	batches      = 5
	defaultBatch = 8 * time.Millisecond
)

// A step is one rank's part in one repetition of a pattern.
type step func(*fixture) error

// A stopwatch times steps. Its methods are collective over its communicator.
type stopwatch struct {
	comm  *mpi.Comm
	least time.Duration // that a batch lasts
}

// batch returns the nanoseconds that the slowest rank takes for n steps.
func (s stopwatch) batch(f *fixture, do step, n int) (float64, error) {
	if err := mpi.Barrier(s.comm); err != nil {
		return 0, err
	}
	start := time.Now()
	for range n {
		if err := do(f); err != nil {
			return 0, err
		}
	}
	f.elapsed[0] = float64(time.Since(start))
	err := mpi.Allreduce(s.comm, f.elapsed[:], f.elapsed[:], mpi.Max)
	return f.elapsed[0], err
}

// calibrate warms up, and returns how many steps make a batch long enough.
func (s stopwatch) calibrate(f *fixture, do step) (int, error) {
	n := 2
	if _, err := s.batch(f, do, n); err != nil {
		return 0, err
	}
	for ; ; n *= 2 {
		if ns, err := s.batch(f, do, n); err != nil || ns >= float64(s.least) {
			return n, err
		}
	}
}

// compare returns the nanoseconds per step of each candidate. They take turns,
// so that a change in the machine reaches them all.
func (s stopwatch) compare(f *fixture, candidates ...step) (ns []float64, err error) {
	steps := make([]int, len(candidates))
	samples := make([][batches]float64, len(candidates))
	for i, do := range candidates {
		if steps[i], err = s.calibrate(f, do); err != nil {
			return nil, err
		}
	}
	for turn := range batches {
		for i, do := range candidates {
			if samples[i][turn], err = s.batch(f, do, steps[i]); err != nil {
				return nil, err
			}
		}
	}
	for i := range candidates {
		ns = append(ns, percentile(samples[i][:], 50)/float64(steps[i]))
	}
	return ns, nil
}

// measure returns the nanoseconds per operation of p at one size.
func (s stopwatch) measure(world *mpi.Comm, p *pattern, size int, shared bool) (ns float64, err error) {
	err = withFixture(world, p, size, shared, func(f *fixture) error {
		times, err := s.compare(f, p.step)
		if err == nil {
			ns = times[0] / float64(p.operations)
		}
		return err
	})
	return ns, err
}

// percentile returns the least sample that p percent of the samples do not exceed.
func percentile(samples []float64, p float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return sorted[int(math.Ceil(p*float64(len(sorted))/100))-1]
}
