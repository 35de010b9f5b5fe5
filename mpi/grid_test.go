package mpi_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

func TestANilTopologyIsABadArgument(t *testing.T) {
	buf := make([]int, 3)
	_, _, tested := mpi.Ihalo(nil, buf, []int{3}, 1).Test()
	errs := []error{mpi.Halo(nil, buf, []int{3}, 1), tested}
	for _, topology := range []mpi.Topology{nil, (*mpi.Grid)(nil), (*mpi.Graph)(nil)} {
		r := mpi.IneighborAllgather(topology, buf, buf)
		r.OnComplete(func(mpi.Status, error) {})
		<-r.Done()
		errs = append(errs, mpi.NeighborAlltoall(topology, buf, buf), mpi.WaitAll(r))
	}
	for i, err := range errs {
		if !errors.Is(err, mpi.ErrArgument) {
			t.Errorf("call %d returned %v", i, err)
		}
	}
}

func TestDimsBalancesTheFreeLengths(t *testing.T) {
	for _, c := range []struct {
		ranks      int
		dims, want []int // nil if it is refused
	}{
		{1, []int{0, 0}, []int{1, 1}}, {7, []int{0, 0}, []int{7, 1}}, {12, []int{0, 0}, []int{4, 3}},
		{72, []int{0, 0}, []int{9, 8}}, {16, []int{0, 0, 0}, []int{4, 2, 2}}, {1000, []int{0, 0, 0}, []int{10, 10, 10}},
		{6, []int{0, 3, 0}, []int{2, 3, 1}}, {6, []int{2, 3}, []int{2, 3}},
		{7, []int{0, 3, 0}, nil}, {12, []int{2, 3}, nil}, {4, []int{-2, -2}, nil}, {2, nil, nil},
		{0, []int{0}, nil}, {-4, []int{0}, nil}, {math.MaxInt, []int{0, 0}, nil},
	} {
		given := slices.Clone(c.dims)
		got, err := mpi.Dims(c.ranks, given...)
		if !slices.Equal(got, c.want) || errors.Is(err, mpi.ErrArgument) != (c.want == nil) || !slices.Equal(given, c.dims) {
			t.Errorf("Dims(%d, %v) = %v, %v, leaving %v; want %v", c.ranks, c.dims, got, err, given, c.want)
		}
	}
}
