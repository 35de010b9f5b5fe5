package conformance

import (
	"math"
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

func TestMoreThanTheMachineHasIsRefused(t *testing.T) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		const n = math.MaxInt / 2
		wantError(t, errorOf(mpi.Alloc[byte](world, n)), mpi.ErrNoMemory, "Alloc")
		wantError(t, errorOf(mpi.Share(world, n, 1, func([]byte) error { return nil })), mpi.ErrNoMemory, "Share")
		check(t, mpi.Barrier(world))
	})
}
