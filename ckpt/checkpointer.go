package ckpt

import (
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/checkpoint"
	"github.com/shmrun/shmrun/mpi"
)

// ErrStopped is what Point and Save return, on every rank, once a checkpoint that
// was to stop the job is durable. Return it, wrapped or not: mpi.Main takes it for
// a clean stop, and exits with 75.
var ErrStopped = fault.ErrStopped

// A Checkpointer is one rank's part in its job's checkpoints. Request and Requested are safe
// from any goroutine; the other methods are for one goroutine at a time.
//
// Callbacks run in the order in which they were added, on the goroutine that called
// Point, Save or Restore. They must not communicate.
//
// The calls that register values or add callbacks return nothing. Restore
// reports a mistake in them, or Point and Save do if it comes after Restore.
type Checkpointer checkpoint.Checkpointer

func (c *Checkpointer) core() *checkpoint.Checkpointer { return (*checkpoint.Checkpointer)(c) }

// Open prepares a job for checkpoints, and locks their directory. It is collective,
// and can succeed once in a job. Open ends with world's context, but the
// Checkpointer's calls do not.
//
// With no directory, from shmrun's flags or from the options, Point saves nothing
// but still checks the program, and Save and Request fail. With one, a rank that
// shmrun started no longer dies of SIGTERM: the job takes a checkpoint and stops.
func Open(world *mpi.Comm, opts ...Option) (*Checkpointer, error) {
	c, err := checkpoint.Open(world, gather(opts))
	return (*Checkpointer)(c), err
}

// Restore puts back the newest checkpoint that is whole on every rank, and reports
// whether there was one. It is collective, comes once, after all values have been
// registered, and must find no message in flight. It starts afresh only if there is
// no checkpoint, or the job that took them finished.
//
// A damaged checkpoint is passed over with a warning. If none is whole, or a name, a
// type or a required value differs, Restore fails on every rank and changes nothing, on
// disk or in the variables. A Layout that does not fit is refused too, but by then
// the other values have been put back.
//
// Another number of ranks is refused if the checkpoint has messages in flight, or if
// Register has been called, then or now, and OnResize has not.
func (c *Checkpointer) Restore() (restored bool, err error) { return c.core().Restore() }

// Point marks a place from which the program can resume. It takes nanoseconds
// unless a checkpoint has been requested. Then all ranks stop at the same call,
// copy their state, and go on while it is written.
//
// If that checkpoint fails, the job goes on and OnError hears of it. Point itself
// fails with ErrStopped, when the job has failed during a checkpoint, and with
// mpi.ErrArgument when something crosses it that could not be saved.
func (c *Checkpointer) Point() error { return c.core().Point() }

// Save takes a checkpoint now, and returns once it is durable. It is collective,
// and serves programs whose ranks loop unevenly. It also answers the requests that
// are waiting, so it may return ErrStopped.
//
// If the checkpoint fails, Save fails on every rank, the older checkpoints are as
// they were, and the job can go on.
func (c *Checkpointer) Save() error { return c.core().Save() }

// Request asks for a checkpoint at a coming Point or Save, and returns at once. If
// stop is set, the job stops after it. One rank's request is enough, and requests
// that wait together share a checkpoint. Over a system MPI it fails with
// errors.ErrUnsupported.
func (c *Checkpointer) Request(stop bool) error { return c.core().Request(stop) }

// Requested reports whether a checkpoint is due: one has been requested, by a timer, a
// signal or Request, and none has answered that yet. Ranks may get different answers, so
// one of them asks, and tells the others when all are to call Save.
func (c *Checkpointer) Requested() bool { return c.core().Requested() }

// Close waits for a checkpoint that is being written, and unlocks the directory.
// It is not collective, and may be called again. A rank that ends without it loses
// nothing. Only the success of all ranks marks the directory finished, never Close.
// Closing nil does nothing.
func (c *Checkpointer) Close() error { return c.core().Close() }
