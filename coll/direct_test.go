package coll_test

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/mpi"
)

func TestAFailedDirectCollectiveWaitsForThoseInItsBuffers(t *testing.T) {
	working, cause := make(chan struct{}), errors.New("a third rank fails")
	var worked atomic.Bool
	err := mpi.Run(3, func(world *mpi.Comm) error {
		pair, err := world.Sub(0, 1)
		if err != nil {
			return err
		} else if pair == nil {
			<-working
			return cause
		}
		dawdle := sync.OnceFunc(func() {
			close(working)
			for !(*core.Comm)(world).Owner().Job().Failed() {
				runtime.Gosched()
			}
			for range 10_000 {
				runtime.Gosched()
			}
			worked.Store(true)
		})
		buf := make([]int, 1<<16)
		err = mpi.AllreduceFunc(pair, buf, buf, func(a, _ int) int {
			if pair.Rank() == 1 {
				dawdle()
			}
			return a
		})
		if !errors.Is(err, mpi.ErrAborted) || !worked.Load() {
			t.Errorf("rank %d got %v; rank 1 had left the buffers: %v", pair.Rank(), err, worked.Load())
		}
		return nil
	}, mpi.Tune("allreduce=direct"))
	if !errors.Is(err, cause) {
		t.Error(err)
	}
}
