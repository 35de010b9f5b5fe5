package ckpt

import (
	"time"

	"github.com/shmrun/shmrun/internal/job"
)

// Request asks for a checkpoint at a coming Point or Save, and returns at once. If
// stop is set, the job stops after it. One rank's request is enough, and requests
// that wait together share a checkpoint. Over a system MPI it fails with
// errors.ErrUnsupported.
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
