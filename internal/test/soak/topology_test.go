package soak

import (
	"errors"
	"slices"

	"github.com/shmrun/shmrun/mpi"
)

// A lattice is the model of a grid.
type lattice struct {
	dims     []int
	periodic []bool
}

func (t *trier) drawGrid() (*mpi.Grid, lattice, error) {
	var l lattice
	for left, more := t.size, t.IntN(3); more >= 0; more-- {
		n := left
		for more != 0 && (left%n != 0 || n > 1 && t.IntN(2) == 0) {
			n--
		}
		l.dims, l.periodic, left = append(l.dims, n), append(l.periodic, t.IntN(2) == 0), left/n
	}
	grid, err := mpi.NewGrid(t.c, l.dims, l.periodic)
	return grid, l, err
}

func product(dims []int) int {
	n := 1
	for _, d := range dims {
		n *= d
	}
	return n
}

// beside returns the rank that is some steps along a dimension from another, or ProcNull.
func (l lattice) beside(rank, dim, steps int) int {
	n, stride := l.dims[dim], product(l.dims[dim+1:])
	at := rank / stride % n
	to := (at + steps + n) % n
	if rank == mpi.ProcNull || to != at+steps && !l.periodic[dim] {
		return mpi.ProcNull
	}
	return rank + (to-at)*stride
}

// An edge is known by its source, and its place among the destinations of that.
type edge struct{ source, place int }

// drawTopology returns a grid or a graph, with our number of destinations and the edges that come to us.
func (t *trier) drawTopology(isGrid bool) (topology mpi.Topology, outs int, in []edge, err error) {
	if isGrid {
		grid, l, err := t.drawGrid()
		for dim := range l.dims {
			in = append(in, edge{l.beside(t.rank, dim, -1), 2*dim + 1}, edge{l.beside(t.rank, dim, 1), 2 * dim})
		}
		return grid, len(in), in, err
	}
	var sources []int
	destinations := make([][]int, t.size)
	for range t.IntN(3 * t.size) {
		from, to := t.IntN(t.size), t.IntN(t.size)
		if to == t.rank {
			sources, in = append(sources, from), append(in, edge{from, len(destinations[from])})
		}
		destinations[from] = append(destinations[from], to)
	}
	topology, err = mpi.NewGraph(t.c, sources, destinations[t.rank])
	return topology, len(destinations[t.rank]), in, err
}

func (t *trier) neighbours() error {
	gathers, varies := t.way&2 != 0, t.way&4 != 0
	topology, outs, in, err := t.drawTopology(t.way&8 != 0)
	if err != nil {
		return err
	}
	block := func(e edge) []int {
		if gathers {
			e.place = 0
		}
		switch {
		case e.source == mpi.ProcNull && varies:
			return nil
		case e.source == mpi.ProcNull:
			return make([]int, t.length)
		case varies:
			return t.data(t.length*((e.source+e.place)%3)/2, e.source, e.place)
		}
		return t.data(t.length, e.source, e.place)
	}
	if gathers {
		outs = 1
	}
	var send, sendCounts, want, wantCounts, counts []int
	for place := range outs {
		b := block(edge{t.rank, place})
		send, sendCounts = append(send, b...), append(sendCounts, len(b))
	}
	for _, e := range in {
		if want = append(want, block(e)...); varies {
			wantCounts = append(wantCounts, len(block(e)))
		}
	}
	got := make([]int, len(in)*t.length)
	switch t.way % 8 {
	case 0:
		err = mpi.NeighborAlltoall(topology, send, got)
	case 1:
		err = mpi.WaitAll(mpi.IneighborAlltoall(topology, send, got))
	case 2:
		err = mpi.NeighborAllgather(topology, send, got)
	case 3:
		err = mpi.WaitAll(mpi.IneighborAllgather(topology, send, got))
	case 4:
		got, counts, err = mpi.NeighborAlltoallv(topology, send, sendCounts, got)
	case 5:
		err = mpi.WaitAll(mpi.IneighborAlltoallv(topology, send, sendCounts, &got, &counts))
	case 6:
		got, counts, err = mpi.NeighborAllgatherv(topology, send, got)
	default:
		err = mpi.WaitAll(mpi.IneighborAllgatherv(topology, send, &got, &counts))
	}
	return errors.Join(err, same("the blocks", got, want), same("the counts", counts, wantCounts))
}

func (t *trier) halo() error {
	grid, l, err := t.drawGrid()
	if err != nil {
		return err
	}
	width, dims := 1+t.IntN(2), make([]int, len(l.dims))
	for d := range dims {
		dims[d] = 3*width + t.IntN(4)
	}
	dims[t.IntN(len(dims))] += t.length / product(dims)
	blocks := make([][]int, t.size)
	for rank := range blocks {
		blocks[rank] = t.data(product(dims), rank)
	}
	want := slices.Clone(blocks[t.rank])
	for cell := range want {
		owner, at := t.rank, cell
		for d, n := range dims {
			stride, steps := product(dims[d+1:]), 0
			if i := cell / stride % n; i < width {
				steps = -1
			} else if i >= n-width {
				steps = 1
			}
			owner, at = l.beside(owner, d, steps), at-steps*(n-2*width)*stride
		}
		if owner != mpi.ProcNull {
			want[cell] = blocks[owner][at]
		}
	}
	got := blocks[t.rank]
	err = t.either(func() error { return mpi.Halo(grid, got, dims, width) }, func() mpi.Request { return mpi.Ihalo(grid, got, dims, width) })
	return errors.Join(err, same("the block", got, want))
}

// parcels sends any number between each pair, and receives them into the list that it sent.
func (t *trier) parcels() error {
	var (
		list []mpi.Parcel[int]
		want []int
	)
	flatten := func(p mpi.Parcel[int]) []int { return append([]int{p.Rank, len(p.Data)}, p.Data...) }
	for from := range t.size {
		for i := range t.IntN(5) {
			to, n := t.IntN(t.size), t.IntN(1+t.length)
			if from == t.rank {
				list = append(list, mpi.Parcel[int]{Rank: to, Data: t.data(n, from, i)})
			}
			if to == t.rank {
				want = append(want, flatten(mpi.Parcel[int]{Rank: from, Data: t.data(n, from, i)})...)
			}
		}
	}
	err := t.either(func() (err error) {
		list, err = mpi.SparseExchange(t.c, list, list)
		return err
	}, func() mpi.Request { return mpi.IsparseExchange(t.c, list, &list) })
	return errors.Join(err, same("the parcels", joined(len(list), func(i int) []int { return flatten(list[i]) }), want))
}
