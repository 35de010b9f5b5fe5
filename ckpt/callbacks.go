package ckpt

import (
	"errors"
	"fmt"
)

type callbacks struct{ before, after, restored, stopped []func() error }

// BeforeSave has f called at each checkpoint just before the rank's state is
// copied, so that it can flush a file and register its length. An error from f
// fails that checkpoint.
//
// All callbacks run in the order in which they were added, on the goroutine that
// called Point, Save or Restore. They must not communicate.
func (c *Checkpointer) BeforeSave(f func() error) { c.before = append(c.before, f) }

// AfterSave has f called once the state has been copied or has failed to be, and
// before the program goes on, to undo what BeforeSave's callbacks did. The
// checkpoint may not be durable yet. Point or Save returns f's error.
func (c *Checkpointer) AfterSave(f func() error) { c.after = append(c.after, f) }

// OnRestore has f called once Restore has put back the state, and not on a fresh
// start. Restore returns f's error.
func (c *Checkpointer) OnRestore(f func() error) { c.restored = append(c.restored, f) }

// OnStop has f called once a checkpoint that stops the job is durable. Point or
// Save returns f's error in place of ErrStopped.
func (c *Checkpointer) OnStop(f func() error) { c.stopped = append(c.stopped, f) }

// runAll goes on after an error, since each callback looks after its own files.
func runAll(name string, callbacks []func() error) (all error) {
	for _, f := range callbacks {
		if err := f(); err != nil {
			all = errors.Join(all, fmt.Errorf("%s: %w", name, err))
		}
	}
	return all
}
