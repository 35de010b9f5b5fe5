//go:build mpi

package core

import (
	"context"
	"errors"
	"fmt"
	"os"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/job/join"
	"github.com/shmrun/shmrun/internal/sysmpi"
)

var joinedSystem atomic.Bool

// joinSystem returns this process's rank of a job that an MPI launcher started,
// or nil if none did.
func joinSystem(o *Options) (*Rank, error) {
	size, ok := join.Foreign()
	if !ok {
		return nil, nil
	}
	if joinedSystem.Swap(true) {
		return nil, fmt.Errorf("%w: a process can join an MPI job only once", errors.ErrUnsupported)
	}
	r := newRank(context.Background())
	t, err := sysmpi.Open(size, r.cancel)
	if err != nil {
		return nil, err
	}
	r.exit = func(failure *Failure) {
		r.prepareExit(failure, failure.Code != exitStopped || failure.Rank == 0)
		t.Abort(failure.Code)
		os.Exit(failure.Code)
	}
	r.open(t, t.World(), o)
	return r, nil
}
