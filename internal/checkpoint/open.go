package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// Open serves ckpt.Open.
func Open(world *mpi.Comm, opts Options) (*Checkpointer, error) {
	if world == nil {
		return nil, failed("Open", fmt.Errorf("%w: the communicator is nil", mpi.ErrArgument))
	}
	// A new communicator has the rank's own context, whatever world's is.
	comm, err := world.Dup()
	if err != nil {
		return nil, failed("Open", err)
	}
	c := &Checkpointer{self: (*core.Comm)(comm).Owner(), comm: comm, rank: comm.Rank(), named: map[string]int{}, callbacks: map[Moment][]func() error{}}
	c.life, c.endLife = context.WithCancel(context.Background())
	c.release = sync.OnceValue(c.leave)
	var flags job.Config
	if c.self.Engine != nil {
		flags = c.job().Config
		c.job().Checkpoints().Opened.Store(true)
	}
	c.opt = opts.with(flags)
	if err := c.open(); err != nil {
		return nil, errors.Join(failed("Open", err), comm.Free())
	}

	c.self.HasCheckpointer.Store(true)
	c.self.OnExit(c.exit)
	c.refusal.Store(&errNotRestored)
	if c.self.Engine != nil {
		c.self.Engine.Track((*core.Comm)(comm).Group()) // so that checkUnwaited knows of pending requests
		if c.opt.Dir != "" {
			c.attach()
		}
	}
	if c.owner != nil {
		c.warnOfFileSystem()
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

// lock takes the directory's lock, and keeps trying for a while if it is held. The
// ranks of a job that has just been killed outlive their launcher by the time that it
// takes to free their memory.
func (c *Checkpointer) lock() (*store.Owner, error) {
	var earlier job.Lineage // which the launcher hands to a job that it restarts
	if c.self.Engine != nil {
		earlier = c.job().Checkpoints().Lineage()
	}
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if owner, err := c.dir.Relock(store.Lineage(earlier)); !errors.Is(err, store.ErrLocked) || time.Since(began) >= c.opt.LockWait {
			return owner, err
		}
	}
}

func (c *Checkpointer) checkSettings() (err error) {
	world := c.self.World().Group()
	switch {
	case world.Size() != c.comm.Size() || world.Rank != c.rank:
		return fmt.Errorf("%w: the communicator is not the world", mpi.ErrArgument)
	case c.self.HasCheckpointer.Load():
		return fmt.Errorf("%w: the job has already called Open", mpi.ErrArgument)
	case c.opt.Every < 0:
		return fmt.Errorf("%w: Every(%v) is negative", mpi.ErrArgument, c.opt.Every)
	case c.opt.Keep < 1:
		return fmt.Errorf("%w: Keep(%d) is less than 1", mpi.ErrArgument, c.opt.Keep)
	case c.opt.Dir == "":
		return nil
	case c.opt.Every > 0 && c.self.Engine == nil:
		return errOnlySave
	}
	c.dir, err = store.At(c.opt.Dir, c.opt.FS)
	c.opt.Dir = c.dir.Path()
	return err
}

// attach connects the rank to the checkpoint state in the job's segment.
func (c *Checkpointer) attach() {
	c.shared = c.job().Checkpoints()
	c.status = &c.shared.Ranks[c.rank]
	if c.owner != nil {
		c.shared.SetLineage(job.Lineage(c.owner.Lineage()))
	}
	if !c.job().InProcess() {
		deferTerm(c.shared, c.status)
	}
}
