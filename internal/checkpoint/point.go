package checkpoint

import (
	"fmt"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/mpi"
)

// Point serves ckpt.Checkpointer.Point.
func (c *Checkpointer) Point() error {
	const name = "Point"
	if !c.opened() || c.refusal.Load() != nil {
		return failed(name, c.refused())
	}
	if c.shared == nil || c.self.HasWindows() || c.self.Engine.Unwaited() != "" {
		if err := c.checkUnwaited(); err != nil || c.shared == nil {
			return failed(name, err)
		}
	}
	if !host.Preemptive {
		host.Gosched() // or the timer of Every and a background write might never run
	}
	// order(point): see job.Checkpoints.Choose.
	point := c.status.Points.Add(1)
	if plan := c.shared.Plan(); plan.Phase() == job.Writing || plan.Phase() == job.Idle && !c.shared.Wanted() {
		return nil
	}
	c.shared.Choose(c.rank)
	if c.shared.AwaitChoice() != job.Armed.At(point) {
		return nil
	}
	cut, err := c.park(point)
	if cut {
		err = c.checkpoint(name, false)
	}
	return failed(name, err)
}

// checkUnwaited fails if the rank has a request, a matched probe's message or a window's
// lock that no checkpoint could hold.
func (c *Checkpointer) checkUnwaited() error {
	var what string
	if c.self.HasWindows() {
		what = c.self.HeldLock()
	}
	if what == "" && c.self.Engine != nil {
		what = c.self.Engine.Unwaited()
	}
	if what != "" {
		return fmt.Errorf("%w: %s, and a checkpoint could not save it", mpi.ErrArgument, what)
	}
	return nil
}
