package pml_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestTheMemoryOfABurstComesBack(t *testing.T) {
	const n, limit = 100_000, 10 << 20
	for name, order := range map[string][2]func(c *mpi.Comm, buf []byte, peer, tag int) mpi.Request{
		"receives first": {mpi.Irecv[byte], mpi.Issend[byte]},
		"sends first":    {mpi.Issend[byte], mpi.Irecv[byte]},
	} {
		t.Run(name, func(t *testing.T) {
			mpitest.Run(t, 1, func(t testing.TB, c *mpi.Comm) {
				before := liveBytes()
				var rs []mpi.Request
				var straggler mpi.Request
				for _, start := range order {
					for tag := range n {
						rs = append(rs, start(c, nil, 0, tag))
					}
					straggler.Cancel()
					straggler = mpi.Irecv[byte](c, nil, 0, n)
				}
				must(t, mpi.WaitAll(rs...))
				if kept := liveBytes() - before; kept > limit {
					t.Errorf("%d MiB stay", kept>>20)
				}
				straggler.Cancel()
			})
		})
	}
}

func TestAWideWindowAllocatesNothing(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, c *mpi.Comm) {
		rs := make([]mpi.Request, 10_000)

		if n := testing.AllocsPerRun(20, func() {
			for i := range rs {
				rs[i] = mpi.Irecv[byte](c, nil, 0, i)
			}
			for i := range rs {
				must(t, mpi.Send[byte](c, nil, 0, i))
			}
			must(t, mpi.WaitAll(rs...))
		}); n != 0 {
			t.Errorf("a round allocates %v times", n)
		}
	})
}

// Requests beyond the first few thousand are kept, and named to peers, in another way.
func TestThousandsOfSendsAreDeliveredOrWithdrawnAndHoldTheirMemory(t *testing.T) {
	const n = 10_000
	mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
		if c.Rank() == 1 {
			must(t, mpi.Barrier(c))
			for i := 1; i < n; i += 2 {
				got := []int{0}
				if _, err := mpi.Recv(c, got, 0, 0); err != nil || got[0] != i {
					t.Fatalf("got %d and %v, want %d", got[0], err, i)
				}
			}
			return
		}
		ctx, cancel := context.WithCancel(t.Context())
		held, err := mpi.Alloc[int](c, n)
		must(t, err)
		var rs [2][]mpi.Request
		for i := range held {
			held[i] = i
			rs[i%2] = append(rs[i%2], mpi.Issend([]*mpi.Comm{c.WithContext(ctx), c}[i%2], held[i:i+1], 1, 0))
			if i%1000 == 0 {
				other, err := mpi.Alloc[int](c, 1)
				must(t, errors.Join(err, mpi.Free(c, other)))
			}
		}
		cancel()
		for _, r := range rs[0] {
			if _, err := r.Wait(); !errors.Is(err, mpi.ErrCanceled) {
				t.Fatalf("got %v", err)
			}
		}
		if err := mpi.Free(c, held); !errors.Is(err, mpi.ErrArgument) {
			t.Fatalf("Free of memory in use returned %v", err)
		}
		must(t, errors.Join(mpi.Barrier(c), mpi.WaitAll(rs[1]...), mpi.Free(c, held)))
	})
}

// A rank stops polling its flags when it has many, and must still see each one raised.
func TestManyPendingCollectivesCompleteInAnyOrder(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		comms, rs := make([]*mpi.Comm, 100), make([]mpi.Request, 100)
		for i := range comms {
			var err error
			comms[i], err = world.Dup()
			must(t, err)
		}
		for round := range 5 {
			order := rand.New(rand.NewPCG(uint64(round), 0)).Perm(len(comms))
			if world.Rank() == 0 {
				for i, c := range comms {
					rs[i] = mpi.Ibarrier(c)
				}
			}
			for _, i := range order {
				if must(t, mpi.Barrier(world)); world.Rank() == 1 {
					rs[i] = mpi.Ibarrier(comms[i])
				}
				if i%2 == 0 {
					<-rs[i].Done()
				}
				must(t, mpi.WaitAll(rs[i]))
			}
		}
	})
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}
