package ckpt

import (
	"github.com/shmrun/shmrun/internal/checkpoint"
)

// BeforeSave has f called at each checkpoint just before the rank's state is
// copied, so that it can flush a file and register its length. An error from f
// fails that checkpoint.
func (c *Checkpointer) BeforeSave(f func() error) { c.core().AddCallback(checkpoint.BeforeSave, f) }

// AfterSave has f called once the state has been copied or has failed to be, and
// before the program goes on, to undo what BeforeSave's callbacks did. The
// checkpoint may not be durable yet. Point returns f's error on this rank, and Save
// on every rank.
func (c *Checkpointer) AfterSave(f func() error) { c.core().AddCallback(checkpoint.AfterSave, f) }

// OnRestore has f called once Restore has put back the state, and not on a fresh
// start. Restore returns f's error, on every rank.
func (c *Checkpointer) OnRestore(f func() error) { c.core().AddCallback(checkpoint.OnRestore, f) }

// OnStop has f called once a checkpoint that stops the job is durable. Point or
// Save returns f's error in place of ErrStopped, on every rank.
func (c *Checkpointer) OnStop(f func() error) { c.core().AddCallback(checkpoint.OnStop, f) }

// OnResize lets a job that has called Register resume on another number of ranks. Restore
// then leaves those variables alone, and calls f in place of the OnRestore callbacks, once
// the replicated values, arrays and lists are back. f reads what it needs from old, which
// lasts until f returns. Restore returns f's error, on every rank.
func (c *Checkpointer) OnResize(f func(old *Saved) error) {
	var call func() error
	if f != nil {
		call = func() error { return lend(c.core().Resuming(), f) }
	}
	c.core().AddCallback(checkpoint.OnResize, call)
}
