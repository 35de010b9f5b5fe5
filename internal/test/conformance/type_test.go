package conformance

import (
	"cmp"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/mpi"
)

func TestAnEmptyMessageMatchesAnyType(t *testing.T) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 0 {
			check(t, mpi.Send(world, []int32{}, 1, 0))
			check(t, mpi.Ssend(world, []int32{}, 1, 1))
			return
		}
		for tag := range 2 {
			check(t, errorOf(mpi.Probe[float64](world, 0, tag)))
			status, err := mpi.Recv(world, []float64{1}, 0, tag)
			check(t, err)
			wantStatus(t, status, 0, tag, 0)
		}
	})
}

// vForms has every rank send n elements to every rank in each v form, blocking or
// not, and returns how many bytes the caller got.
func vForms[T any](c *mpi.Comm, n int) (bytes int, _ error) {
	own, each, counts := make([]T, n), make([]T, n*c.Size()), slices.Repeat([]int{n}, c.Size())
	var got [8][]T
	var errs [8]error
	got[0], _, errs[0] = mpi.Allgatherv(c, own, nil)
	got[1], _, errs[1] = mpi.Gatherv(c, own, nil, 0)
	got[2], errs[2] = mpi.Scatterv(c, each, counts, nil, 1)
	got[3], _, errs[3] = mpi.Alltoallv(c, each, counts, nil)
	errs[4] = waited(mpi.Iallgatherv(c, own, &got[4], nil))
	errs[5] = waited(mpi.Igatherv(c, own, &got[5], nil, 0))
	errs[6] = waited(mpi.Iscatterv(c, each, counts, &got[6], 1))
	errs[7] = waited(mpi.Ialltoallv(c, each, counts, &got[7], nil))
	return len(datatype.Bytes(slices.Concat(got[:]...))), cmp.Or(errs[:]...)
}

func TestBytesAndEmptyBlocksMatchAnyTypeInCollectives(t *testing.T) {
	underEachAlgorithm(t, 2, func(t testing.TB, world *mpi.Comm, _ []call.Kind) {
		first := world.Rank() == 0
		either := func(zero, one func(*mpi.Comm, int) (int, error), n0, n1 int, c *mpi.Comm) (int, error) {
			if first {
				return zero(c, n0)
			}
			return one(c, n1)
		}
		for _, n := range []int{0, 3, 500} {
			bytes, err := either(vForms[float64], vForms[byte], n, 8*n, world)
			check(t, err)
			wantSame(t, "the bytes received", bytes, []int{14, 10}[world.Rank()]*8*n)
		}

		if first {
			check(t, mpi.Allreduce(world, []float64{}, nil, mpi.Sum))
			check(t, mpi.Bcast(world, []float64{}, 0))
			got, _, err := mpi.Gatherv(world, []float64{1.5}, nil, 0)
			check(t, err)
			wantElements(t, "Gatherv", got, 1.5)
		} else {
			check(t, mpi.Allreduce(world, []int32{}, nil, mpi.Sum))
			check(t, mpi.Bcast(world, []int32{}, 0))
			check(t, lastOf(mpi.Gatherv(world, []int32{}, nil, 0)))
		}

		_ = disagree(t, world, "a part of an element", func(c *mpi.Comm) error { return errorOf(either(vForms[float64], vForms[byte], 1, 7, c)) })
		_ = disagree(t, world, "another type", func(c *mpi.Comm) error { return errorOf(either(vForms[float64], vForms[int64], 1, 1, c)) })
	})
}
