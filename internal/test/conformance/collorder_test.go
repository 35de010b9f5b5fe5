package conformance

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/test/colltest"
	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestNobodyLeavesABarrierBeforeAllHaveEntered(t *testing.T) {
	underEachAlgorithm(t, 5, func(t testing.TB, world *mpi.Comm, kinds []call.Kind) {
		if !slices.Contains(kinds, call.Barrier) {
			return
		}
		arrivals, err := os.OpenFile(filepath.Join(mpitest.SharedDir(t), "arrivals"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
		check(t, err)
		for round := 1; round <= 40; round++ {
			dawdle()
			_, err := arrivals.WriteString("x")
			check(t, err)
			if round%2 == 0 {
				check(t, mpi.Barrier(world))
			} else {
				waitOK(t, mpi.Ibarrier(world))
			}
			info, err := arrivals.Stat()
			check(t, err)
			if info.Size() < int64(round*world.Size()) {
				t.Fatalf("left barrier %d after only %d arrivals", round, info.Size())
			}
		}
		check(t, arrivals.Close())
	})
}

func TestIbarrierWaitsForTheLastRank(t *testing.T) {
	run(t, 4, func(t testing.TB, world *mpi.Comm) {
		side := duplicate(t, world)
		for last := range world.Size() {
			var r mpi.Request
			if world.Rank() != last {
				r = mpi.Ibarrier(world)
			}
			for range 20 {
				check(t, mpi.Barrier(side))
				if _, done, err := r.Test(); done && world.Rank() != last {
					t.Fatalf("complete, with error %v, before rank %d entered", err, last)
				}
			}
			check(t, mpi.Barrier(side))
			if world.Rank() == last {
				r = mpi.Ibarrier(world)
			}
			waitOK(t, r)
		}
	})
}

func TestCollectivesMatchByStartingOrder(t *testing.T) {
	run(t, 5, func(t testing.TB, world *mpi.Comm) {
		dup := duplicate(t, world)
		same := rand.New(rand.NewPCG(1, 2))
		var finishes []func() error
		for seed := range uint64(200) {
			k := colltest.Case{
				Kind: call.Kind(seed % uint64(call.Kinds)), Count: []int{0, 1, 9, 3000}[same.IntN(4)], Root: same.IntN(world.Size()),
				Nonblocking: same.IntN(4) != 0, InPlace: same.IntN(2) == 0, Seed: seed,
			}
			finishes = append(finishes, k.Start([]*mpi.Comm{world, dup}[same.IntN(2)], datatype.Aligned))
		}
		for _, i := range rand.Perm(len(finishes)) {
			check(t, finishes[i]())
		}
	})
}

func TestCommunicatorsOrderTheirCollectivesApart(t *testing.T) {
	run(t, 4, func(t testing.TB, world *mpi.Comm) {
		dup := duplicate(t, world)
		comms := []*mpi.Comm{world, dup}
		var finishes []func() error
		for i := range comms {
			i = (i + world.Rank()) % 2
			finishes = append(finishes, colltest.Case{Kind: call.Allreduce, Count: 5000, Nonblocking: true, Seed: uint64(i)}.Start(comms[i], datatype.Aligned))
		}
		for _, finish := range finishes {
			check(t, finish())
		}
	})
}

// Rank 0 sends only once its collectives are complete, and they need the others,
// whose wildcards must not catch their traffic.
func TestCollectivesAdvanceDuringAnUnrelatedRecv(t *testing.T) {
	run(t, 5, func(t testing.TB, world *mpi.Comm) {
		var finishes []func() error
		for kind := range call.Kinds {
			for _, count := range []int{2, 10_000} {
				finishes = append(finishes, colltest.Case{Kind: kind, Count: count, Root: 3, Nonblocking: true}.Start(world, datatype.Aligned))
			}
		}
		if world.Rank() != 0 {
			got, _, err := mpi.RecvSlice[byte](world, mpi.AnySource, mpi.AnyTag)
			check(t, err)
			wantElements(t, "the message", got, 42)
		}
		for _, finish := range finishes {
			check(t, finish())
		}
		for rank := 1; world.Rank() == 0 && rank < world.Size(); rank++ {
			check(t, mpi.Send(world, []byte{42}, rank, 0))
		}
	})
}
