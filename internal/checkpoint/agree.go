package checkpoint

import (
	"errors"
	"fmt"

	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/mpi"
)

// An agreedError is one rank's error that every rank has been told of. After it the
// ranks are still in step, and may call further collectives. After any other error
// from a collective they may not be.
type agreedError struct {
	rank  int
	cause error
}

func (e *agreedError) Error() string { return fmt.Sprintf("rank %d: %v", e.rank, e.cause) }

func (e *agreedError) Unwrap() error { return e.cause }

func isAgreed(err error) bool {
	_, is := errors.AsType[*agreedError](err)
	return is
}

// agree is a barrier to which each rank brings its own error, or nil. Every rank gets
// the error of the lowest rank that has one, as an agreedError.
func (c *Checkpointer) agree(own error) error { return c.agreeBy((*core.Comm).FirstFailure, own) }

// agreeInBackground is agree for a goroutine that runs beside the program.
func (c *Checkpointer) agreeInBackground(own error) error {
	return c.agreeBy((*core.Comm).FirstFailureInBackground, own)
}

func (c *Checkpointer) agreeBy(firstFailure func(*core.Comm, error) (rank int, cause, err error), own error) error {
	rank, cause, err := firstFailure((*core.Comm)(c.comm), own)
	if err != nil || cause == nil {
		return err
	}
	if rank == c.rank {
		cause = own // errors.As works only on the original
	}
	return &agreedError{rank, cause}
}

// anyRank reports whether a condition holds on any rank.
func (c *Checkpointer) anyRank(holds bool) (bool, error) {
	var n int
	if holds {
		n = 1
	}
	n, err := mpi.AllreduceOne(c.comm, n, mpi.Max)
	return n != 0, err
}
