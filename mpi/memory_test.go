package mpi_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func asGoroutinesAndProcesses(t *testing.T, ranks int, tuning string, f func(testing.TB, *mpi.Comm)) {
	t.Run("goroutines", func(t *testing.T) { mpitest.Run(t, ranks, f, mpitest.Tune(tuning)) })
	t.Run("processes", func(t *testing.T) { mpitest.Run(t, ranks, f, mpitest.Tune(tuning), mpitest.Processes()) })
}

func TestCommunicatorsLeaveRoomForAlloc(t *testing.T) {
	asGoroutinesAndProcesses(t, 2, "heap=16M", func(t testing.TB, world *mpi.Comm) {
		for range 50 { // twice what the heap could hold
			if _, err := world.Dup(); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := mpi.Alloc[byte](world, 5<<20); err != nil {
			t.Error(err)
		}
		_, err := mpi.Alloc[byte](world, 12<<20)
		if !errors.Is(err, mpi.ErrNoMemory) || !strings.Contains(err.Error(), "communicators that have not been freed") {
			t.Errorf("got %v, want an error that blames the communicators", err)
		}
	})
}

func TestShareTellsEveryRankTheCause(t *testing.T) {
	asGoroutinesAndProcesses(t, 3, "heap=4M", func(t testing.TB, world *mpi.Comm) {
		long := strings.Repeat("x", 50_000)
		_, err := mpi.Share(world, 1, 1, func([]byte) error { return fmt.Errorf("%w: %s", io.ErrUnexpectedEOF, long) })
		if !errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasSuffix(err.Error(), long) {
			t.Errorf("a failed fill gives %.200v", err)
		}
		_, err = mpi.Share(world, 5<<20, 2, func([]byte) error { return nil })
		if !errors.Is(err, mpi.ErrNoMemory) || errors.Is(err, mpi.ErrCanceled) != (world.Rank() != 2) {
			t.Errorf("a failed allocation gives %v", err)
		}
	})
}
