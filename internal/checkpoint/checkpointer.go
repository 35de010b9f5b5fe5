package checkpoint

import (
	"context"
	"fmt"
	"sync"
	"time"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

var (
	errNotOpened   = fmt.Errorf("%w: the Checkpointer did not come from Open", mpi.ErrArgument)
	errNotRestored = fmt.Errorf("%w: Restore has not succeeded", mpi.ErrArgument)
	errClosed      = fmt.Errorf("%w: the Checkpointer is closed", mpi.ErrArgument)
	errNoDir       = fmt.Errorf("%w: there is no directory; give shmrun --ckpt-dir, or Open the Dir option", mpi.ErrArgument)
)

// A Checkpointer is one rank's part in its job's checkpoints. Package ckpt documents its use.
type Checkpointer struct {
	// What every Point reads.
	refusal atomic.Pointer[error] // why Point and Save must fail; nil once Restore has succeeded
	self    *core.Rank
	shared  *job.Checkpoints      // nil without a directory, or without shared memory
	status  *job.CheckpointStatus // this rank's part of shared

	opt       Options
	callbacks map[Moment][]func() error
	comm      *mpi.Comm // our own copy of the world
	rank      int

	items      []item
	named      map[string]int // indexes items
	mistakes   []error        // for Restore to report
	restorable []*core.Comm   // those made before Restore, sorted by name; nil until Restore

	shares         bool              // some rank has registered a value that is not its alone
	resuming       *saved.Checkpoint // the one that Restore has open
	initialAliases []alias           // those that the state had before Restore filled it

	dir     store.Dir
	owner   *store.Owner // rank 0's
	next    store.Generation
	arena   arena
	writing sync.Mutex // held by the goroutine that prepares or finishes a checkpoint
	ticker  *time.Ticker

	unfinished atomic.Bool     // the directory is ours to mark finished
	life       context.Context // done once Close is called or the rank ends
	endLife    context.CancelFunc
	release    func() error // calls leave, once
}

func (c *Checkpointer) job() *job.Job { return c.self.Job() }

// refuse makes Point and Save fail from now on.
func (c *Checkpointer) refuse(err error) { c.refusal.Store(&err) }

// refused returns why Point and Save cannot go ahead, if they cannot.
func (c *Checkpointer) refused() error {
	if !c.opened() {
		return errNotOpened
	}
	if err := c.refusal.Load(); err != nil {
		return *err
	}
	return nil
}

// deferError keeps the error of a call that cannot return one, for Restore, Point or
// Save to return.
func (c *Checkpointer) deferError(err error) {
	if !c.restoreCalled() {
		c.mistakes = append(c.mistakes, err)
	} else if now := c.refusal.Load(); now == nil || now == &errNotRestored {
		c.refusal.CompareAndSwap(now, &err)
	}
}

func (c *Checkpointer) opened() bool { return c != nil && c.self != nil }

func (c *Checkpointer) restoreCalled() bool { return c.restorable != nil }

func (c *Checkpointer) closed() bool { return c.life.Err() != nil }

// failed names the call in its error, if there is one.
func failed(call string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("ckpt: %s: %w", call, err)
}

// warn reports trouble that the job survives, if there is any.
func (c *Checkpointer) warn(what string, err error) {
	if err != nil {
		c.opt.OnError(failed(what, err))
	}
}

// warnOfFileSystem reports what the file system cannot guarantee. Only rank 0 does so,
// since it uses every file operation that the other ranks use.
func (c *Checkpointer) warnOfFileSystem() {
	if c.rank == 0 {
		for _, err := range c.dir.Warnings() {
			c.warn("warning", err)
		}
	}
}
