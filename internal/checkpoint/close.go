package checkpoint

import (
	"errors"

	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// Close serves ckpt.Checkpointer.Close.
func (c *Checkpointer) Close() error {
	if !c.opened() {
		return nil
	}
	return failed("Close", errors.Join(c.release(), c.arena.free()))
}

// leave is the part of Close that is safe while another goroutine is in Point.
func (c *Checkpointer) leave() error {
	c.refuse(errClosed)
	c.endLife()
	if c.shared != nil {
		c.status.Left.Store(true)
		c.shared.WakeAll()
	}
	c.AwaitWrite()
	if c.owner == nil {
		return nil
	}
	return c.owner.Close()
}

// exit runs as the rank ends. On shared memory it waits for no other rank, which
// might itself be waiting to see this one finish.
func (c *Checkpointer) exit(outcome error) error {
	if err := c.release(); err != nil || outcome != nil || !c.unfinished.Load() {
		return failed("Close", err)
	}
	if c.shared == nil {
		if err := mpi.Barrier(c.comm); err != nil || c.rank != 0 {
			return err
		}
		c.finish(c.owner.Lineage())
		return nil
	}
	// The last rank to succeed marks the directory finished. If the ranks are processes,
	// the launcher does that instead, once it has seen their exit codes.
	if c.job().InProcess() && c.shared.Succeed() && !c.job().Failed() {
		if c.opt.Every > 0 {
			c.warn("nothing was saved", c.shared.Unused())
		}
		c.finish(store.Lineage(c.shared.Lineage()))
	}
	return nil
}

func (c *Checkpointer) finish(lineage store.Lineage) {
	c.warn("cannot mark the job finished, so the next run will resume it", c.dir.Finish(lineage))
}
