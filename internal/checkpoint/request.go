package checkpoint

import (
	"time"

	"github.com/shmrun/shmrun/internal/job"
)

// Request serves ckpt.Checkpointer.Request.
func (c *Checkpointer) Request(stop bool) error {
	const name = "Request"
	switch {
	case !c.opened():
		return failed(name, errNotOpened)
	case c.closed():
		return failed(name, errClosed)
	case c.opt.Dir == "":
		return failed(name, errNoDir)
	case c.shared == nil:
		return failed(name, errOnlySave)
	}
	c.request(stop)
	return nil
}

// Requested serves ckpt.Checkpointer.Requested.
func (c *Checkpointer) Requested() bool {
	return c.refused() == nil && c.shared != nil && c.shared.Wanted()
}

func (c *Checkpointer) request(stop bool) {
	c.shared.Ask(stop)
	c.shared.Choose(job.Outside)
}

// requestPeriodically requests a checkpoint at each tick that finds none under way.
func (c *Checkpointer) requestPeriodically(ticks <-chan time.Time) {
	for {
		select {
		case <-c.life.Done():
			return
		case <-ticks:
			if c.shared.Plan().Phase() == job.Idle {
				c.request(false)
			}
		}
	}
}
