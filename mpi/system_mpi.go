//go:build mpi

package mpi

import (
	"context"
	"errors"
	"fmt"
	"os"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/job/join"
	"github.com/shmrun/shmrun/internal/sysmpi"
	"github.com/shmrun/shmrun/internal/transport"
)

type systemTransport = sysmpi.Transport

var joinedSystem atomic.Bool

// joinSystem returns this process's rank of a job that an MPI launcher started,
// or nil if none did.
func joinSystem(o *options) (*rank, error) {
	size, ok := join.Foreign()
	if !ok {
		return nil, nil
	}
	if joinedSystem.Swap(true) {
		return nil, fmt.Errorf("mpi: Init: %w: a process can join an MPI job only once", errors.ErrUnsupported)
	}
	r := &rank{}
	r.ctx, r.cancel = context.WithCancelCause(context.Background())
	t, err := sysmpi.Open(size, r.cancel)
	if err != nil {
		return nil, fmt.Errorf("mpi: Init: %w", err)
	}
	r.Base, r.link = transport.Base{Transport: t, Pool: t.Pool(), Library: t}, systemLink{t}
	r.system = t
	r.leave = func(failure *RankError) {
		if failure.Code != exitStopped || failure.Rank == 0 {
			fmt.Fprintln(os.Stderr, failure)
		}
		if err := r.runExitHooks(failure); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		t.Abort(failure.Code)
		os.Exit(failure.Code)
	}
	r.open(t.World(), o)
	return r, nil
}

// A systemLink is the link of a rank on the system's MPI.
type systemLink struct{ transport *sysmpi.Transport }

func (l systemLink) finish() error { return l.transport.Close() }

func (l systemLink) fail(_ int, cause string) { l.transport.Fail(cause) }
