package bench

import (
	"errors"
	"strconv"

	"github.com/shmrun/shmrun/mpi"
)

// scale reports what grows with the number of ranks. It runs one pattern per
// job, since the segment keeps whatever pages an earlier one touched.
func (s *session) scale(args []string) error {
	s.rounds = 256 // enough messages of 1 KiB to touch all of the largest default ring
	operands, err := s.parse(args, "csv", "rounds")
	if err != nil {
		return err
	}
	if len(operands) != 1 {
		return usagef("scale needs one of ring, alltoall and latency")
	}
	var run func() error
	switch operands[0] {
	case "ring":
		run = func() error { return s.footprint(sendrecv, "a Sendrecv round the ring of ranks") }
	case "alltoall":
		run = func() error { return s.footprint(alltoall, "an Alltoall") }
	case "latency":
		run = s.latencyAmongSleepers
	default:
		return usagef("scale needs one of ring, alltoall and latency, not %q", operands[0])
	}
	if s.world.Size() < 2 {
		return usagef("scale needs 2 ranks or more; start it with shmrun -n 64")
	}
	return run()
}

// footprint times the first step, in which the ranks set up their connections, apart from the rest.
func (s *session) footprint(p *pattern, what string) error {
	const size = 1 << 10
	return withFixture(s.world, p, size, false, func(f *fixture) error {
		first, err := s.stopwatch().batch(f, p.step, 1)
		if err != nil {
			return err
		}
		rest, err := s.stopwatch().batch(f, p.step, s.rounds)
		if err != nil || f.rank != 0 {
			return err
		}
		resident, err := residentBytes()
		if err != nil {
			return err
		}
		t := s.table(what+", and the segment's resident size afterwards",
			"ranks", "bytes", "first_us", "mean_us", "segment_MiB")
		return t.row(strconv.Itoa(f.ranks), strconv.Itoa(size), micros(first), micros(rest/float64(s.rounds)),
			fixed(float64(resident)/(1<<20), 2))
	})
}

// latencyAmongSleepers times ranks 0 and 1 while the rest wait in a Recv. The
// stopwatch has a communicator of its own, so that it does not wake them.
func (s *session) latencyAmongSleepers() (err error) {
	const size, wakeTag = 8, 1
	color := 0
	if s.world.Rank() >= 2 {
		color = mpi.Undefined
	}
	pair, err := s.world.Split(color, 0)
	if err != nil {
		return err
	}
	if pair == nil {
		_, err := mpi.Recv[byte](s.world, nil, 0, wakeTag)
		return err
	}
	defer func() { err = errors.Join(err, pair.Free()) }()

	// The first measurement passes the time that the others take to fall asleep.
	var ns float64
	for range 2 {
		if ns, err = (stopwatch{pair, s.batch}).measure(s.world, pingpong, size, false); err != nil {
			return err
		}
	}
	if s.world.Rank() != 0 {
		return nil
	}
	for rank := 2; rank < s.world.Size(); rank++ {
		if err := mpi.Send[byte](s.world, nil, rank, wakeTag); err != nil {
			return err
		}
	}
	t := s.table("half a round trip between two ranks while the rest wait in Recv", "ranks", "bytes", "us")
	return t.row(strconv.Itoa(s.world.Size()), strconv.Itoa(size), micros(ns))
}
