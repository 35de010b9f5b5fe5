package conformance

import (
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

const smallBudget = "budget=8K"

// eagerRoom returns how many messages a rank can send to itself before one has to
// wait for its receive. It then receives them all.
func eagerRoom(t testing.TB, world *mpi.Comm) int {
	t.Helper()
	self, buf := world.Rank(), make([]byte, 256)
	for sent := range 2 * thresholds(t, smallBudget).Budget / len(buf) {
		r := mpi.Isend(world, buf, self, 0)
		_, done, err := r.Test()
		if check(t, err); done {
			continue
		}
		for range sent + 1 {
			check(t, errorOf(mpi.Recv(world, make([]byte, len(buf)), self, 0)))
		}
		waitOK(t, r)
		return sent
	}
	t.Fatal("twice the budget was sent, and no send had to wait")
	return 0
}

func TestTheBudgetHoldsEachTimeThatItIsSpent(t *testing.T) {
	needs(t, sharedMemory)
	run(t, 1, func(t testing.TB, world *mpi.Comm) {
		first := eagerRoom(t, world)
		wantSame(t, "the room the second time", eagerRoom(t, world), first)
	}, mpitest.Tune(smallBudget))
}

func TestAWithdrawnSendGivesBackItsPartOfTheBudget(t *testing.T) {
	needs(t, sharedMemory)
	run(t, 1, func(t testing.TB, world *mpi.Comm) {
		before := eagerRoom(t, world)
		for range before {
			c, cancel := cancelable(world)
			r := mpi.Issend[byte](c, nil, 0, 0)
			cancel()
			wantCanceled(t, errorOf(r.Wait()))
		}
		wantSame(t, "the room afterwards", eagerRoom(t, world), before)
	}, mpitest.Tune(smallBudget))
}
