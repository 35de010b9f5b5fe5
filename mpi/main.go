package mpi

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/job/join"
	"github.com/shmrun/shmrun/internal/tools/hang"
)

// Main makes this process a rank of the job that shmrun started, or the only
// rank of a world of one if it was run directly, and calls f.
//
// It returns if f returns nil. An error or a panic ends the whole job, naming
// the rank, and exits with 1 or 2. An error that wraps ckpt.ErrStopped is a clean
// stop, and exits with 75.
func Main(f func(world *Comm) error, opts ...Option) {
	r, err := joinJob(gather(opts))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitError)
	}
	r.live(f, func(failure *RankError) {
		if failure != nil {
			r.leave(failure)
		}
	})
}

// Init is the first half of Main, for programs that cannot give up their main
// function. A rank that exits without calling Finalize fails the job.
func Init(opts ...Option) (world *Comm, err error) {
	r, err := joinJob(gather(opts))
	if err != nil {
		return nil, err
	}
	return r.world, nil
}

// Finalize is the second half of Main. It cancels the rank's receives, and
// serves its sends until each is received or its destination has finished too.
// Afterwards the rank can start nothing.
func Finalize(world *Comm) error {
	if world.rank.finalized.Swap(true) {
		return world.errorf(ErrArgument, "Finalize", "the rank has already called Finalize")
	}
	return world.rank.finalize(nil)
}

// Abort ends the whole job with an exit code, and does not return. Only the
// code's low eight bits count, and if they are zero it is 1. Under Run it ends
// the calling goroutine rather than the process.
func Abort(c *Comm, code int) {
	err := fmt.Errorf("called Abort with code %d", code)
	if code &= 0xff; code == 0 {
		code = exitError
	}
	c.rank.fail(code, err)
	c.rank.leave(c.rank.failure.Load())
}

func joinJob(o *options) (*rank, error) {
	if o.tuning != "" {
		return nil, fmt.Errorf("mpi: Init: %w: Tune is for Run; set SHMRUN_TUNE for shmrun instead", ErrArgument)
	}
	if err := host.CheckClock(); err != nil {
		return nil, fmt.Errorf("mpi: Init: %w", err)
	}
	if r, err := joinSystem(o); r != nil || err != nil {
		return r, err
	}
	m, launched, err := join.Join()
	if err == nil {
		err = coll.CheckTuning(m.Job().Tuning)
	}
	if err == nil {
		o.recorder, err = recorderFor(m)
	}
	if err != nil {
		return nil, fmt.Errorf("mpi: Init: %w", err)
	}
	config := &m.Job().Config
	watched := config.Check
	o.check = o.check || config.Check
	config.Check = o.check
	r := newRank(context.Background(), m, o)
	if o.check && !watched {
		go r.watchDeadlock(m)
	}
	hang.Enlist(r.ctx, m.Job())
	m.ReportBusy(func() (works, reads bool) { return hang.Activity(m.Job()) })
	r.leave = func(failure *RankError) {
		if failure.Code == exitStopped {
			m.Record(exitStopped, failure.Err.Error())
		}
		r.exit(failure, launched)
	}
	return r, nil
}

// exit ends the process. A launcher that has the cause prints it, once for the
// job, but only we have the stack of a panic.
func (r *rank) exit(failure *RankError, reported bool) {
	if _, panicked := errors.AsType[*panicError](failure.Err); panicked || !reported {
		fmt.Fprintln(os.Stderr, failure)
	}
	if err := r.runExitHooks(failure); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(failure.Code)
}
