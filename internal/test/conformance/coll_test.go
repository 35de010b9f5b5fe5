package conformance

import (
	"slices"
	"testing"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/test/colltest"
	"github.com/shmrun/shmrun/mpi"
)

func TestRootOnlyBuffersAreIgnoredElsewhere(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		const root = 1
		rank := world.Rank()
		// Rank 0 gives nil, and rank 2 a buffer of a length that suits nothing.
		only := func(atRoot ...int) []int { return [][]int{nil, atRoot, {-1, -1, -1, -1, -1}}[rank] }

		recv := only(0)
		check(t, mpi.Reduce(world, []int{rank + 1}, recv, mpi.Sum, root))
		wantElements(t, "Reduce", recv, only(6)...)

		recv = only(0, 0, 0)
		check(t, mpi.Gather(world, []int{rank + 1}, recv, root))
		wantElements(t, "Gather", recv, only(1, 2, 3)...)

		ours := []int{0}
		check(t, mpi.Scatter(world, only(10, 11, 12), ours, root))
		wantElements(t, "Scatter", ours, 10+rank)

		ours, err := mpi.Scatterv(world, only(20, 21, 22), only(1, 1, 1), nil, root)
		check(t, err)
		wantElements(t, "Scatterv", ours, 20+rank)

		recv = only(0, 0, 0)
		got, counts, err := mpi.Gatherv(world, []int{rank + 4}, recv, root)
		check(t, err)
		wantElements(t, "Gatherv", recv, only(4, 5, 6)...)
		if rank != root && (got != nil || counts != nil) {
			t.Errorf("Gatherv gave %v and %v away from its root", got, counts)
		}
	})
}

// The v forms' cases have empty blocks among their others.
func TestEveryCollectiveWithZeroCountsAndOthers(t *testing.T) {
	run(t, 5, func(t testing.TB, world *mpi.Comm) {
		for kind := range call.Kinds {
			for _, count := range []int{0, 1, 7, 3001} {
				for v := range 4 {
					check(t, colltest.Case{
						Kind: kind, Element: colltest.Element(v % 3), Count: count, Root: (count + v) % world.Size(),
						Nonblocking: v&1 != 0, InPlace: v&2 != 0, Seed: uint64(v),
					}.Run(world))
				}
			}
		}
	})
}

func TestVFormsSizeTheirResults(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		rank := world.Rank()
		ours := slices.Repeat([]int16{int16(rank)}, rank)
		for _, room := range []int{0, 2, 3, 9} {
			var recv []int16
			if room != 0 {
				recv = make([]int16, 1, room)
			}
			got, counts, err := mpi.Allgatherv(world, ours, recv)
			check(t, err)
			wantElements(t, "the data", got, 1, 2, 2)
			wantElements(t, "the counts", counts, 0, 1, 2)
			if reused := room != 0 && &got[0] == &recv[0]; reused != (room >= 3) {
				t.Errorf("with room for %d, reused is %v", room, reused)
			}
		}

		// Each rank gives all that it has to the next.
		next, before, sendCounts := (rank+1)%3, (rank+2)%3, make([]int, 3)
		sendCounts[next] = len(ours)
		var got []int16
		waitOK(t, mpi.Ialltoallv(world, ours, sendCounts, &got, nil))
		wantElements(t, "Ialltoallv", got, slices.Repeat([]int16{int16(before)}, before)...)
	})
}

func TestBytesMayStandInForMovedData(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 1 {
			check(t, mpi.Bcast(world, []byte{7, 7, 7, 7}, 1))
		} else {
			got := []uint32{0}
			check(t, mpi.Bcast(world, got, 1))
			wantElements(t, "Bcast", got, 0x07070707)
		}
		check(t, mpi.Barrier(world))
	})
}
