package bench

import (
	"strconv"

	"github.com/shmrun/shmrun/mpi"
)

// A word is the message that channels carry. A larger one would be passed by
// reference, which is a different job from copying it.
type word = [8]byte

// channels times two goroutines that talk through mpi and through channels in turn.
func (s *session) channels(args []string) error {
	if err := s.parseFlags(args, "csv", "batch"); err != nil {
		return err
	}
	if n := s.world.Size(); n != 1 {
		return usagef("channels makes its own ranks, so it needs 1 process, not %d; start it without shmrun", n)
	}
	const size = len(word{})
	unbuffered, buffered := channelEcho(0), channelEcho(1)
	t := s.table("a round trip between two goroutines; the ratio is to the faster kind of channel",
		"bytes", "mpi_us", "unbuffered_us", "buffered_us", "ratio")
	return mpi.Run(2, func(world *mpi.Comm) error {
		return withFixture(world, echo, size, false, func(f *fixture) error {
			ns, err := stopwatch{world, s.batch}.compare(f, echo.step, unbuffered, buffered)
			if err != nil || f.rank != 0 {
				return err
			}
			return t.row(strconv.Itoa(size), micros(ns[0]), micros(ns[1]), micros(ns[2]), fixed(ns[0]/min(ns[1], ns[2]), 2))
		})
	})
}

// channelEcho returns echo's step over a new pair of channels.
func channelEcho(capacity int) step {
	ping, pong := make(chan word, capacity), make(chan word, capacity)
	return func(f *fixture) error {
		if message := (*word)(f.in.bytes); f.rank == 0 {
			ping <- *message
			*message = <-pong
		} else {
			*message = <-ping
			pong <- *message
		}
		return nil
	}
}
