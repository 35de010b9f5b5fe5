package ckpt

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/bridge"
	"github.com/shmrun/shmrun/internal/fault"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// ErrStopped is what Point and Save return, on every rank, once a checkpoint that
// was to stop the job is durable. Return it, wrapped or not: mpi.Main takes it for
// a clean stop, and exits with 75.
var ErrStopped = fault.ErrStopped

// A Checkpointer is one rank's part in its job's checkpoints. Request is safe from
// any goroutine; the other methods are for one goroutine at a time.
type Checkpointer struct {
	// What every Point reads.
	refusal atomic.Pointer[error] // why it cannot go ahead; nil from Restore on
	host    *bridge.Rank[*mpi.Comm]
	shared  *job.Checkpoints // nil without a directory, or without shared memory
	self    *job.Attendance

	opt options
	callbacks
	comm *mpi.Comm // our own copy of the world
	rank int

	items    []item
	mistakes []error // of Register and Require
	sealed   bool    // Restore has been called
	lasting  []bridge.Comm[*mpi.Comm]

	dir     store.Dir
	owner   *store.Owner // rank 0's
	next    store.Generation
	arena   arena
	writing sync.Mutex // held by the goroutine that prepares or finishes a checkpoint
	ticker  *time.Ticker

	unfinished atomic.Bool // the directory is ours to mark finished
	released   chan struct{}
	release    func() error
}

// Open prepares a job for checkpoints, and locks their directory. It is collective,
// and can succeed once in a job. The Checkpointer's calls do not end with world's
// context.
//
// With no directory, from shmrun's flags or from the options, Point saves nothing
// but still checks the program, and Save and Request fail.
func Open(world *mpi.Comm, opts ...Option) (*Checkpointer, error) {
	if world == nil {
		return nil, fmt.Errorf("ckpt: Open: %w: the communicator is nil", mpi.ErrArgument)
	}
	comm, err := world.Dup()
	if err != nil {
		return nil, err
	}
	host := comm.Context().Value(bridge.Key{}).(*bridge.Rank[*mpi.Comm])
	c := &Checkpointer{host: host, comm: comm, rank: comm.Rank(), released: make(chan struct{})}
	c.release = sync.OnceValue(c.leave)
	var flags job.Config
	if host.Engine != nil {
		flags = c.job().Config
	}
	c.opt = gather(flags, opts)
	if err := c.open(); err != nil {
		return nil, errors.Join(c.failed("Open", err), comm.Free())
	}

	host.Opened.Store(true)
	host.OnExit(c.exit)
	c.refuse(fmt.Errorf("%w: Restore has not succeeded", mpi.ErrArgument))
	if host.Engine != nil {
		c.track()
	}
	return c, nil
}

func (c *Checkpointer) open() error {
	if err := c.agree(c.checkSettings()); err != nil {
		return err
	}
	first := c.opt.settings
	if err := mpi.BcastValue(c.comm, &first, 0); err != nil {
		return err
	}
	var err error
	if first != c.opt.settings {
		err = fmt.Errorf("%w: its settings are %+v, but rank 0's are %+v", mpi.ErrMismatch, c.opt.settings, first)
	}
	if err := c.agree(err); err != nil || c.opt.Dir == "" {
		return err
	}
	if c.rank == 0 {
		c.owner, err = c.lock()
	}
	if err = c.agree(err); err != nil && c.owner != nil {
		return errors.Join(err, c.owner.Close())
	}
	return err
}

// lock allows for a job that has just been killed, whose ranks outlive their
// launcher by the time that it takes to free their memory.
func (c *Checkpointer) lock() (*store.Owner, error) {
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if owner, err := c.dir.Lock(); !errors.Is(err, store.ErrLocked) || time.Since(began) >= c.opt.lockWait {
			return owner, err
		}
	}
}

func (c *Checkpointer) checkSettings() (err error) {
	world := c.host.Comms()[0].Group // its name is the start of every other
	switch {
	case world.Size() != c.comm.Size() || world.Rank != c.rank:
		return fmt.Errorf("%w: the communicator is not the world", mpi.ErrArgument)
	case c.host.Opened.Load():
		return fmt.Errorf("%w: the job has already called Open", mpi.ErrArgument)
	case c.opt.Every < 0:
		return fmt.Errorf("%w: Every(%v) is negative", mpi.ErrArgument, c.opt.Every)
	case c.opt.Keep < 1:
		return fmt.Errorf("%w: Keep(%d) is less than 1", mpi.ErrArgument, c.opt.Keep)
	case c.opt.Dir == "":
		return nil
	case c.opt.Every > 0 && c.host.Engine == nil:
		return errOnlySave
	}
	c.dir, err = store.At(c.opt.Dir, c.opt.fs)
	c.opt.Dir = c.dir.Path()
	return err
}

// track has the engine watch for what may not cross a Point.
func (c *Checkpointer) track() {
	for _, comm := range c.host.Comms() {
		if comm.Handle == c.comm {
			c.host.Engine.Track(comm.Group)
		}
	}
	if c.opt.Dir != "" {
		c.shared = c.job().Checkpoints()
		c.self = &c.shared.Ranks[c.rank]
	}
}

func (c *Checkpointer) job() *job.Job { return c.host.Engine.Member().Job() }

// Close waits for a checkpoint that is being written, and unlocks the directory.
// It is not collective, and may be called again. A rank that ends without it loses
// nothing. Only the success of all ranks marks the directory finished, never Close.
func (c *Checkpointer) Close() error {
	return c.failed("Close", errors.Join(c.release(), c.arena.free()))
}

// leave is the part of Close that is safe while another goroutine is in Point.
func (c *Checkpointer) leave() error {
	c.refusal.Store(new(fmt.Errorf("%w: the Checkpointer is closed", mpi.ErrArgument)))
	close(c.released)
	if c.shared != nil {
		c.self.Left.Store(true)
		c.shared.Announce()
	}
	c.awaitWrite()
	if c.owner == nil {
		return nil
	}
	return c.owner.Close()
}

// exit runs as the rank ends. On shared memory it waits for no other rank, which
// might itself be waiting to see this one finish.
func (c *Checkpointer) exit(outcome error) error {
	if err := c.release(); err != nil || outcome != nil || !c.unfinished.Load() {
		return c.failed("Close", err)
	}
	var last bool
	if c.shared == nil {
		if err := mpi.Barrier(c.comm); err != nil {
			return err
		}
		last = c.rank == 0
	} else {
		// A launcher makes the mark itself, once it has seen the exit codes.
		last = c.job().InProcess() && c.shared.Succeed() && !c.job().Failed()
	}
	if last {
		c.warn("cannot mark the job finished, so the next run will resume it", c.dir.Finish())
	}
	return nil
}

// refuse makes Point and Save fail from now on.
func (c *Checkpointer) refuse(err error) { c.refusal.Store(&err) }

func (c *Checkpointer) closed() bool {
	select {
	case <-c.released:
		return true
	default:
		return false
	}
}

// failed names the call in its error, if there is one.
func (c *Checkpointer) failed(call string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("ckpt: %s: %w", call, err)
}

// warn reports trouble that the job survives, if there is any.
func (c *Checkpointer) warn(what string, err error) {
	if err != nil {
		c.opt.onError(c.failed(what, err))
	}
}
