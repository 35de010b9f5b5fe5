package conformance

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

func TestAGridsNeighboursAreTheLowerAndThenTheUpper(t *testing.T) {
	runByBothRoutes(t, 6, func(t testing.TB, world *mpi.Comm) {
		// Both neighbours are one rank in the second dimension, and the rank itself in the third.
		grid := made(mpi.NewGrid(world, []int{3, 2, 1}, []bool{false, true, true}))(t)
		var send, ranks, facing, lengths []int
		for i := range 6 {
			_, peer := grid.Shift(i/2, i%2*2-1)
			send = append(send, 10*world.Rank()+i)
			if peer == mpi.ProcNull {
				ranks, facing, lengths = append(ranks, -1), append(facing, -1), append(lengths, 0)
			} else {
				ranks, facing, lengths = append(ranks, peer), append(facing, 10*peer+(i^1)), append(lengths, i^1)
			}
		}
		recv := slices.Repeat([]int{-1}, 6)
		check(t, mpi.NeighborAllgather(grid, []int{world.Rank()}, recv))
		wantSame(t, "NeighborAllgather", recv, ranks)
		waitOK(t, mpi.IneighborAlltoall(grid, send, recv))
		wantSame(t, "IneighborAlltoall", recv, facing)
		check(t, mpi.NeighborAlltoall(grid, send, send))
		wantSame(t, "NeighborAlltoall in place", send[2:], facing[2:])
		_, counts, err := mpi.NeighborAlltoallv(grid, countTo(15), []int{0, 1, 2, 3, 4, 5}, nil)
		check(t, err)
		wantSame(t, "NeighborAlltoallv", counts, lengths)
	})
}

func TestAGraphHasDirectedAndRepeatedEdges(t *testing.T) {
	sources, destinations := [][]int{{}, {0, 2, 0}, {2, mpi.ProcNull}, {}}, [][]int{{1, 1}, {}, {2, 1}, {}}
	runByBothRoutes(t, 4, func(t testing.TB, world *mpi.Comm) {
		self := world.Rank()
		graph := made(mpi.NewGraph(world, sources[self], destinations[self]))(t)
		for _, n := range []int{1, 30_000} {
			var send []int
			for i := range destinations[self] {
				send = append(send, slices.Repeat([]int{10*self + i + 1}, n)...)
			}
			recv := make([]int, n*len(sources[self]))
			check(t, mpi.NeighborAlltoall(graph, send, recv))
			wantElements(t, "NeighborAlltoall", slices.Compact(recv), [][]int{{}, {1, 22, 2}, {21, 0}, {}}[self]...)
		}
		all, counts := []int{9}, []int(nil)
		waitOK(t, mpi.IneighborAllgatherv(graph, slices.Repeat([]int{self}, self+1), &all, &counts))
		wantElements(t, "IneighborAllgatherv", all, [][]int{{}, {0, 2, 2, 2, 0}, {2, 2, 2}, {}}[self]...)
		wantElements(t, "its counts", counts, [][]int{{}, {1, 3, 1}, {3, 0}, {}}[self]...)
	})
}

func TestBadNeighboursFailEveryRank(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		self := world.Rank()
		wantError(t, errorOf(mpi.NewGraph(world, nil, []int{self + 1})), mpi.ErrArgument, "destinations[0] is 3")
		wantError(t, errorOf(mpi.NewGraph(world, [][]int{{}, {0, 0}, {}}[self], [][]int{{1}, {}, {}}[self])), mpi.ErrMismatch, "rank 1 has rank 0 in sources 2 times")
		wantError(t, errorOf(mpi.NewGraph(world, nil, [][]int{{2}, {}, {}}[self])), mpi.ErrMismatch, "destinations 1 times")

		// Each of these is wrong on rank 0 alone, whose neighbours are waiting for it.
		wrong := 1 - min(self, 1)
		for _, c := range []struct {
			words string
			call  func(*mpi.Grid) error
		}{
			{"recv has 3", func(g *mpi.Grid) error { return mpi.NeighborAlltoall(g, make([]int, 2), make([]int, 2+wrong)) }},
			{"block has 4", func(g *mpi.Grid) error { return mpi.Halo(g, make([]int, 3+wrong), []int{3}, 1) }},
			{"dims[0] is 3", func(g *mpi.Grid) error { return waited(mpi.Ihalo(g, make([]int, 3), []int{3}, 1+wrong)) }},
			{"send[0]", func(g *mpi.Grid) error {
				return errorOf(mpi.SparseExchange(g.Comm(), []mpi.Parcel[int]{{Rank: 7 * wrong}}, nil))
			}},
			{"recvViews[0]", func(g *mpi.Grid) error {
				views := []mpi.View{mpi.Indexed([]int{3 * wrong}), mpi.Indexed([]int{1}), mpi.Indexed([]int{2})}
				return mpi.AlltoallView(g.Comm(), make([]int, 4), views, make([]int, 3), views)
			}},
		} {
			dup := made(world.Dup())(t)
			err := c.call(made(mpi.NewGrid(dup, []int{0}, []bool{true}))(t))
			if self == 0 {
				wantError(t, err, mpi.ErrArgument, c.words)
			} else {
				wantError(t, err, mpi.ErrMismatch)
			}
		}
	})
}

// Rank 2 compares its call with rank 1's, and rank 1 never compares one with rank 0's.
func TestARankThatRefusedAndFinishedIsAMismatch(t *testing.T) {
	needs(t, peerDone)
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		grid := made(mpi.NewGrid(made(world.Dup())(t), []int{0}, []bool{true}))(t)
		switch world.Rank() {
		case 0:
			wantError(t, mpi.Halo(grid, make([]int, 4), []int{3}, 1), mpi.ErrArgument)
		case 1:
			check(t, errorOf(mpi.Recv[byte](world, nil, 2, 0)))
		case 2:
			wantError(t, errorOf(mpi.Recv[byte](world, nil, 0, 0)), mpi.ErrPeerDone)
			r := mpi.Isend[byte](world, nil, 1, 0)
			wantError(t, mpi.Halo(grid, make([]int, 3), []int{3}, 1), mpi.ErrMismatch, "rank 0 called a collective that was refused")
			check(t, waited(r))
		}
	})
}

// checkHalo gives each cell of a global array its index, and each ghost -1.
func checkHalo(t testing.TB, grid *mpi.Grid, periodic []bool, global []int, width int, halo func([]int32, []int) error) {
	var dims, starts []int
	cells := 1
	for d, at := range grid.Coords(grid.Comm().Rank()) {
		start, count := mpi.Block(global[d], grid.Dims()[d], at)
		dims, starts, cells = append(dims, count+2*width), append(starts, start), cells*(count+2*width)
	}
	block, want := make([]int32, cells), make([]int32, cells)
	for i := range block {
		index, stride, rest, ghost, beyond := 0, 1, i, false, false
		for d, length := range slices.Backward(dims) {
			local := rest % length
			at := starts[d] + local - width
			ghost, beyond = ghost || local < width || local >= length-width, beyond || !periodic[d] && (at < 0 || at >= global[d])
			index, stride, rest = index+(at+global[d])%global[d]*stride, stride*global[d], rest/length
		}
		if block[i], want[i] = int32(index), int32(index); ghost {
			block[i] = -1
		}
		if beyond {
			want[i] = -1
		}
	}
	if check(t, halo(block, dims)); !slices.Equal(block, want) {
		t.Fatalf("a halo of width %d around %v on grid %v, periodic %v, is wrong", width, dims, grid.Dims(), periodic)
	}
}

func TestHaloFillsEveryGhostThatHasAnOwner(t *testing.T) {
	runByBothRoutes(t, 6, func(t testing.TB, world *mpi.Comm) {
		for _, c := range []struct {
			grid, global []int
			periodic     []bool
		}{
			{[]int{6}, []int{13}, []bool{false}},
			{[]int{2, 3}, []int{9001, 8}, []bool{true, false}},
			{[]int{3, 1, 2}, []int{7, 5, 6}, []bool{true, true, true}},
			{[]int{1, 2, 3}, []int{4, 5, 6}, []bool{false, false, true}},
		} {
			grid := made(mpi.NewGrid(world, c.grid, c.periodic))(t)
			for width := range 3 {
				checkHalo(t, grid, c.periodic, c.global, width, func(block []int32, dims []int) error { return mpi.Halo(grid, block, dims, width) })
				checkHalo(t, grid, c.periodic, c.global, width, func(block []int32, dims []int) error { return waited(mpi.Ihalo(grid, block, dims, width)) })
			}
		}
	})
}

func TestParcelsArriveInTheOrderOfTheirSenders(t *testing.T) {
	parcelsOf := func(rank, round int) (parcels []mpi.Parcel[int32]) {
		r := rand.New(rand.NewPCG(uint64(rank), uint64(round)))
		for range r.IntN(5) {
			data := slices.Repeat([]int32{r.Int32()}, []int{0, 1, 50, 20_000}[r.IntN(4)])
			parcels = append(parcels, mpi.Parcel[int32]{Rank: []int{0, 1, 2, 3, mpi.ProcNull}[r.IntN(5)], Data: data})
		}
		return parcels
	}
	runByBothRoutes(t, 4, func(t testing.TB, world *mpi.Comm) {
		for round := range 20 {
			parcels := parcelsOf(world.Rank(), round)
			if round%2 == 0 {
				parcels = made(mpi.SparseExchange(world, parcels, parcels))(t)
			} else {
				waitOK(t, mpi.IsparseExchange(world, parcels, &parcels))
			}
			var want []mpi.Parcel[int32]
			for rank := range world.Size() {
				for _, p := range parcelsOf(rank, round) {
					if p.Rank == world.Rank() {
						want = append(want, mpi.Parcel[int32]{Rank: rank, Data: p.Data})
					}
				}
			}
			if !slices.EqualFunc(parcels, want, func(a, b mpi.Parcel[int32]) bool { return a.Rank == b.Rank && slices.Equal(a.Data, b.Data) }) {
				t.Fatalf("round %d brought the wrong %d parcels", round, len(parcels))
			}
		}
	})
}

func TestRanksWithDifferentGridsAreTold(t *testing.T) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		grid := made(mpi.NewGrid(world, []int{2}, []bool{world.Rank() == 0}))(t)
		wantError(t, mpi.Halo(grid, make([]int, 3), []int{3}, 1), mpi.ErrMismatch, "Halo with a grid")
	})
}

func TestParcelsThatShareMemoryAreNotOverwritten(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		all := []int{world.Rank(), world.Rank()}
		parcels := []mpi.Parcel[int]{{Rank: 0, Data: all[:1]}, {Rank: 1, Data: all}, {Rank: 2, Data: all[1:]}}
		for rank, p := range made(mpi.SparseExchange(world, parcels, parcels))(t) {
			wantElements(t, "a parcel", slices.Compact(p.Data), rank)
		}
	})
}
