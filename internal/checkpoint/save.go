package checkpoint

import (
	"fmt"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/mpi"
)

// Save serves ckpt.Checkpointer.Save.
func (c *Checkpointer) Save() error {
	const name = "Save"
	if err := c.refused(); err != nil {
		return failed(name, err)
	}
	if c.opt.Dir == "" {
		return failed(name, errNoDir)
	}
	c.AwaitWrite()
	if c.shared != nil {
		if err := c.awaitAllInSave(name); err != nil {
			return failed(name, err)
		}
	}
	return failed(name, c.checkpoint(name, true))
}

// awaitAllInSave parks until every rank has called Save, and makes that the cut.
func (c *Checkpointer) awaitAllInSave(name string) error {
	saves := c.status.Saves.Add(1)
	c.shared.WakeAll()
	gone := job.Outside
	err := c.self.Engine.Park(name, func() bool {
		all := true
		for rank := range c.shared.Ranks {
			a := &c.shared.Ranks[rank]
			if left := a.Left.Load(); a.Saves.Load() < saves {
				if all = false; left {
					gone = rank
					return true
				}
			}
		}
		return all
	})
	if err != nil {
		return err
	}
	if gone != job.Outside {
		return c.errRankLeft(name, gone)
	}
	// A resumed job counts its Points from here, so we do too.
	c.status.Points.Store(0)
	c.status.Parked.Store(0)
	for c.rank == 0 && !c.shared.Decide(c.shared.AwaitChoice(), job.Cutting.At(0)) {
		continue // a request has just been armed, and this checkpoint will answer it
	}
	return nil
}

// errRankLeft returns the error of a Save that another rank will never join, because
// it has called Close. It first waits to see how that rank ends. A deferred Close runs
// just before its rank fails, and if this rank failed first, its error would be
// reported as the job's cause in place of the real one.
func (c *Checkpointer) errRankLeft(name string, rank int) error {
	var goesOn atomic.Bool
	stop := c.watch(func() bool { return true }, func() { goesOn.Store(true) })
	defer stop()
	err := c.self.Engine.Park(name, func() bool { return goesOn.Load() || c.job().Member(rank).Watch(c.rank) >= job.Finishing })
	if err != nil {
		return err
	}
	return fmt.Errorf("%w: rank %d has finished or called Close", mpi.ErrPeerDone, rank)
}
