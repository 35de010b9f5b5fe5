//go:build mpi

package sysmpi_test

import (
	"runtime"
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

func liveHeap() int {
	runtime.GC()
	runtime.GC() // the first only runs finalizers and empties pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestABurstOfRequestsLeavesLittleBehind(t *testing.T) {
	const burst = 40_000
	run(t, 1, func(t testing.TB, world *mpi.Comm) {
		got, requests := make([]int, burst), make([]mpi.Request, burst)
		before := liveHeap()
		for round := range 2 {
			for i := range requests {
				requests[i] = mpi.Irecv(world, got[i:i+1], 0, 0)
			}
			for i := range requests {
				check(t, mpi.Send(world, []int{i + round}, 0, 0))
			}
			runtime.GC()
			check(t, mpi.WaitAll(requests...))
			for i, n := range got {
				if n != i+round {
					t.Fatalf("receive %d of round %d got %d", i, round, n)
				}
			}
		}
		clear(requests)
		if kept := liveHeap() - before; kept > 100*burst {
			t.Errorf("%d bytes stay for each request", kept/burst)
		}
		runtime.KeepAlive(got)
		runtime.KeepAlive(requests)
	})
}

func TestFreeDropsWhatNobodyReceived(t *testing.T) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		for range 1200 { // more than MPICH has room for at once
			c, err := world.Dup()
			check(t, err)
			if world.Rank() == 0 {
				check(t, mpi.Send(c, make([]byte, 8000), 1, 0))
			}
			check(t, c.Free())
		}
	})
}

func TestAHookFiresWhileItsRankIsAway(t *testing.T) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 0 {
			check(t, mpi.Barrier(world))
			check(t, mpi.Send(world, []byte{1}, 1, 0))
			return
		}
		fired := make(chan error, 1)
		r := mpi.Irecv(world, make([]byte, 1), 0, 0)
		r.OnComplete(func(_ mpi.Status, err error) { fired <- err })
		check(t, mpi.Barrier(world))
		check(t, <-fired)
		check(t, mpi.WaitAll(r))
	})
}
