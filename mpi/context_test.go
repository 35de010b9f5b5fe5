package mpi_test

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func liveBytes() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestContextsOfALastingOneAreNotKept(t *testing.T) {
	type key struct{}
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		lasting, cancel := context.WithCancelCause(t.Context())
		before := liveBytes()
		var last context.Context
		for i := range 20_000 {
			for _, ctx := range []context.Context{context.Background(), lasting} {
				if last = world.WithContext(context.WithValue(ctx, key{}, i)).Context(); last.Value(key{}) != i {
					t.Fatalf("context %d has the value %v", i, last.Value(key{}))
				}
			}
		}
		if kept := liveBytes() - before; kept > 1<<20 {
			t.Errorf("%d bytes were kept", kept)
		}
		if cancel(io.EOF); last.Err() == nil || !errors.Is(context.Cause(last), io.EOF) {
			t.Errorf("after its parent's end, the context has %v and the cause %v", last.Err(), context.Cause(last))
		}
	})
}

func TestSendrecvGivesAFailureOnce(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, _ *mpi.Comm) {
		_ = mpi.Run(2, func(world *mpi.Comm) error {
			if world.Rank() == 1 {
				return errors.New("the cause")
			}
			<-world.Context().Done()
			_, blocking := mpi.Sendrecv(world, []int{0}, 1, 0, []int{0}, 1, 0)
			_, nonblocking := mpi.Isendrecv(world, []int{0}, 1, 0, []int{0}, 1, 0).Wait()
			for _, err := range []error{blocking, nonblocking} {
				if !errors.Is(err, mpi.ErrAborted) || strings.Count(err.Error(), "the cause") != 1 {
					t.Errorf("got %v", err)
				}
			}
			return nil
		})
	})
}

func TestAFakeClockIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, initErr := mpi.Init()
		for _, err := range []error{mpi.Run(2, mpi.Barrier), initErr} {
			if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), "synctest") {
				t.Errorf("got %v", err)
			}
		}
	})
}
