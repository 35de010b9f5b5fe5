package mpi

import "github.com/shmrun/shmrun/internal/core"

// Main makes this process a rank of the job that shmrun started, or the only
// rank of a world of one if it was run directly, and calls f.
//
// It returns if f returns nil. An error or a panic ends the whole job, naming
// the rank, and exits with 1 or 2. An error that wraps ckpt.ErrStopped is a clean
// stop, and exits with 75.
func Main(f func(world *Comm) error, opts ...Option) {
	core.Main(gather(opts), func(world *core.Comm) error { return f((*Comm)(world)) })
}

// Init is the first half of Main, for programs that cannot give up their main
// function. A rank that exits without calling Finalize fails the job.
func Init(opts ...Option) (world *Comm, err error) { return newComm(core.Init(gather(opts))) }

// Finalize is the second half of Main. It cancels the rank's receives, and
// serves its sends until each is received or its destination has finished too.
// Afterwards the rank can start nothing.
func Finalize(world *Comm) error { return world.core().Owner().Finalize() }

// Abort ends the whole job with an exit code, and does not return. Only the
// code's low eight bits count, and if they are zero it is 1. Under Run it ends
// the calling goroutine rather than the process.
func Abort(c *Comm, code int) { c.core().Owner().Abort(code) }
