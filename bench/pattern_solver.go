package bench

import "github.com/shmrun/shmrun/mpi"

const solverRounds = 12

// distances gives a rank's neighbours, round the ring of ranks.
var distances = [...]int{1, -1, 2, -2}

// The solver patterns do what an application does. Their work takes about 25 and 600 µs
// a round.
var (
	fine   = solver("fine", 10_000)
	coarse = solver("coarse", 300_000)

	solvers = []*pattern{fine, coarse}
)

func solver(name string, work int) *pattern {
	return &pattern{name: name, operations: solverRounds, blocks: len(distances), step: func(f *fixture) (err error) {
		for round := 0; round < solverRounds && err == nil; round++ {
			err = f.solve(round, work)
		}
		return err
	}}
}

// solve is one round: uneven work, halos to and from each neighbour, and in every third
// round a global sum.
func (f *fixture) solve(round, work int) error {
	var requests [2 * len(distances)]mpi.Request
	for i, distance := range distances {
		requests[i] = mpi.Irecv(f.world, f.block(f.in.bytes, i), (f.rank+2*f.ranks-distance)%f.ranks, i)
	}
	f.compute(work * (2 + (f.rank+round)%3) / 3)
	for i, distance := range distances {
		requests[len(distances)+i] = mpi.Isend(f.world, f.block(f.out.bytes, i), (f.rank+2*f.ranks+distance)%f.ranks, i)
	}
	if err := mpi.WaitAll(requests[:]...); err != nil || round%3 != 2 {
		return err
	}
	f.residual[0] = 1
	return mpi.Allreduce(f.world, f.residual[:], f.residual[:], mpi.Sum)
}

// compute is a chain of dependent steps, which no compiler or processor can shorten.
func (f *fixture) compute(steps int) {
	x := f.computed
	for range steps {
		x = (x^x>>29)*6364136223846793005 + 1
	}
	f.computed = x
}
