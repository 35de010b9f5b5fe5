package main

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestSameChecksumOnAnyRanks(t *testing.T) {
	const particles, steps = 5003, 50
	var want string
	mpitest.Run(t, 1, func(_ testing.TB, c *mpi.Comm) {
		s := newSwarm(c, particles)
		for range steps {
			s.advance()
		}
		want = fmt.Sprintf("checksum %016x\n", s.checksum())
	})
	for _, ranks := range []int{1, 3, 8} {
		mpitest.Run(t, ranks, func(t testing.TB, c *mpi.Comm) {
			var got strings.Builder
			if err := run(c, particles, steps, &got); err != nil || c.Rank() == 0 && !strings.HasSuffix(got.String(), want) {
				t.Errorf("on %d ranks got %q and %v, want %q", ranks, &got, err, want)
			}
		})
	}
}

func TestBadOptions(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, c *mpi.Comm) {
		for _, o := range [][2]int{{-1, 1}, {maxParticles + 1, 1}, {1, -1}} {
			if err := run(c, o[0], o[1], io.Discard); err == nil {
				t.Errorf("-particles %d -steps %d was accepted", o[0], o[1])
			}
		}
	})
}
