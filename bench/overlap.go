package bench

import (
	"fmt"
	"time"

	"github.com/shmrun/shmrun/mpi"
)

const (
	overlapSize = 4 << 20
	// computeTime is how long rank 1 stays out of package mpi. A transfer that made
	// no progress until that rank's next call would take this much longer.
	computeTime = 50 * time.Millisecond
)

// A transfer is what rank 1 starts before it computes, and what rank 0 starts
// to meet it.
type transfer struct {
	name          string
	busy, waiting func(*fixture) mpi.Request
}

var transfers = []transfer{
	{"Isend", (*fixture).isend, (*fixture).irecv},
	{"Irecv", (*fixture).irecv, (*fixture).isend},
	{"Iallreduce", allreduce.start, allreduce.start},
}

func (f *fixture) isend() mpi.Request { return mpi.Isend(f.world, f.out.bytes, 1-f.rank, 0) }
func (f *fixture) irecv() mpi.Request { return mpi.Irecv(f.world, f.in.bytes, 1-f.rank, 0) }

// overlap times single transfers, not batches, since the slow ones are the point.
func (s *session) overlap(args []string) error {
	s.rounds = 30
	if err := s.parseFlags(args, "csv", "shared", "rounds"); err != nil {
		return err
	}
	if err := s.needPair(); err != nil {
		return err
	}
	t := s.table(fmt.Sprintf("rank 0's time for %d MiB when rank 1 starts a call and waits, or computes for %v",
		overlapSize>>20, computeTime),
		"call", "usual_p50_us", "usual_p90_us", "busy_p50_us", "busy_p90_us")
	return withFixture(s.world, allreduce, overlapSize, s.shared, func(f *fixture) error {
		for _, x := range transfers {
			usual, busy, err := x.sample(f, s.rounds)
			if err != nil {
				return err
			}
			err = t.row(x.name, micros(percentile(usual, 50)), micros(percentile(usual, 90)),
				micros(percentile(busy, 50)), micros(percentile(busy, 90)))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// sample alternates between a rank 1 that waits at once and one that computes.
func (x transfer) sample(f *fixture, rounds int) (usual, busy []float64, err error) {
	usual, busy = make([]float64, rounds), make([]float64, rounds)
	for i := range rounds {
		// A first transfer wakes rank 0's CPU and fills the caches, so that the
		// last round's long wait does not count against the usual time.
		if _, err = x.once(f, 0); err != nil {
			return nil, nil, err
		}
		if usual[i], err = x.once(f, 0); err != nil {
			return nil, nil, err
		}
		if busy[i], err = x.once(f, computeTime); err != nil {
			return nil, nil, err
		}
	}
	return usual, busy, nil
}

// once returns the nanoseconds that this rank takes.
func (x transfer) once(f *fixture, away time.Duration) (float64, error) {
	if err := mpi.Barrier(f.world); err != nil {
		return 0, err
	}
	var r mpi.Request
	start := time.Now()
	if f.rank == 0 {
		r = x.waiting(f)
	} else {
		r = x.busy(f)
		compute(away)
	}
	_, err := r.Wait()
	return float64(time.Since(start)), err
}

// compute keeps a CPU busy without blocking or yielding.
func compute(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
		continue
	}
}
