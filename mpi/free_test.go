package mpi_test

import (
	"errors"
	"runtime"
	"sync"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestAWaitDoesNotKeepAFreedBoard(t *testing.T) {
	const area = 2 * 4 << 20 // with the chunk below
	live := func() int {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	watching, freed := make(chan struct{}), sync.WaitGroup{}
	freed.Add(2)
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		c, err := world.Dup()
		if err != nil {
			t.Fatal(err)
		}
		before := live()
		if world.Rank() == 1 {
			<-watching
		}
		barrier := mpi.Ibarrier(c)
		if world.Rank() == 0 {
			close(watching)
		}
		_, err = barrier.Wait()
		err = errors.Join(err, c.Free())
		freed.Done()
		freed.Wait()
		if released := before - live(); err != nil || released < area/2 {
			t.Errorf("Free released %d bytes of an area of %d, with error %v", released, area, err)
		}
	}, mpitest.Tune("chunk=1M"))
}
