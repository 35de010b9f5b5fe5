package ckpt

import (
	"errors"
	"fmt"
	"time"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/mpi"
)

var errNoDir = fmt.Errorf("%w: there is no directory; give shmrun --ckpt-dir, or Open the Dir option", mpi.ErrArgument)

// Point marks a place from which the program can resume. It takes nanoseconds
// unless a checkpoint has been requested. Then all ranks stop at the same call,
// copy their state, and go on while it is written.
//
// If that checkpoint fails, the job goes on and OnError hears of it. Point itself
// fails with ErrStopped, when the job has failed during a checkpoint, and with
// mpi.ErrArgument when something crosses it that could not be saved.
func (c *Checkpointer) Point() error {
	const name = "Point"
	if err := c.refusal.Load(); err != nil {
		return c.failed(name, *err)
	}
	if err := c.unsettled(); err != nil || c.shared == nil {
		return c.failed(name, err)
	}
	// order(point): see job.Checkpoints.Choose.
	point := c.self.Points.Add(1)
	if plan := c.shared.Plan(); plan.Phase() == job.Writing || plan.Phase() == job.Idle && !c.shared.Wanted() {
		return nil
	}
	c.shared.Choose(c.rank)
	if c.shared.Settled() != job.Armed.At(point) {
		return nil
	}
	cut, err := c.park(point)
	if cut {
		err = c.checkpoint(name, false)
	}
	return c.failed(name, err)
}

// unsettled returns an error if the rank has something that no checkpoint could hold.
func (c *Checkpointer) unsettled() error {
	if c.host.Engine == nil {
		return nil
	}
	if what := c.host.Engine.Unsettled(); what != "" {
		return fmt.Errorf("%w: %s, and a checkpoint could not save it", mpi.ErrArgument, what)
	}
	return nil
}

// Request asks for a checkpoint at a coming Point or Save, and returns at once. If
// stop is set, the job stops after it. One rank's request is enough, and requests
// that wait together share a checkpoint.
func (c *Checkpointer) Request(stop bool) error {
	const name = "Request"
	switch {
	case c.closed():
		return c.failed(name, *c.refusal.Load())
	case c.opt.Dir == "":
		return c.failed(name, errNoDir)
	case c.shared == nil:
		return c.failed(name, errOnlySave)
	}
	c.request(stop)
	return nil
}

func (c *Checkpointer) request(stop bool) {
	c.shared.Ask(stop)
	c.shared.Choose(job.Outside)
}

// keepTime requests a checkpoint at each tick that finds none under way.
func (c *Checkpointer) keepTime(ticker *time.Ticker) {
	defer ticker.Stop()
	for {
		select {
		case <-c.released:
			return
		case <-ticker.C:
			if c.shared.Plan().Phase() == job.Idle {
				c.request(false)
			}
		}
	}
}

// Save takes a checkpoint now, and returns once it is durable. It is collective,
// and serves programs whose ranks loop unevenly. It also answers the requests that
// are waiting, so it may return ErrStopped.
//
// If the checkpoint fails, Save fails on every rank, the older checkpoints are as
// they were, and the job can go on.
func (c *Checkpointer) Save() error {
	const name = "Save"
	if err := c.refusal.Load(); err != nil {
		return c.failed(name, *err)
	}
	if c.opt.Dir == "" {
		return c.failed(name, errNoDir)
	}
	c.awaitWrite()
	if c.shared != nil {
		if err := c.assemble(name); err != nil {
			return c.failed(name, err)
		}
	}
	return c.failed(name, c.checkpoint(name, true))
}

// assemble parks until every rank has called Save, and makes that the cut.
func (c *Checkpointer) assemble(name string) error {
	saves := c.self.Saves.Add(1)
	c.shared.Announce()
	var gone error
	err := c.host.Engine.Park(name, func() bool {
		all := true
		for rank := range c.shared.Ranks {
			a := &c.shared.Ranks[rank]
			if left := a.Left.Load(); a.Saves.Load() < saves {
				if all = false; left {
					gone = fmt.Errorf("%w: rank %d has finished or called Close", mpi.ErrPeerDone, rank)
					return true
				}
			}
		}
		return all
	})
	if err := errors.Join(err, gone); err != nil {
		return err
	}
	// A resumed job counts its Points from here, so we do too.
	c.self.Points.Store(0)
	c.self.Parked.Store(0)
	for c.rank == 0 && !c.shared.Decide(c.shared.Settled(), job.Cutting.At(0)) {
		continue // a request has just been armed, and this checkpoint will answer it
	}
	return nil
}
