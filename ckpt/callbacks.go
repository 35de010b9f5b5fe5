package ckpt

import (
	"errors"
	"fmt"

	"github.com/shmrun/shmrun/mpi"
)

// A moment says when a callback runs. Its value is the name of the method that adds it.
type moment string

const (
	beforeSave moment = "BeforeSave"
	afterSave  moment = "AfterSave"
	onRestore  moment = "OnRestore"
	onStop     moment = "OnStop"
)

// BeforeSave has f called at each checkpoint just before the rank's state is
// copied, so that it can flush a file and register its length. An error from f
// fails that checkpoint.
func (c *Checkpointer) BeforeSave(f func() error) { c.addCallback(beforeSave, f) }

// AfterSave has f called once the state has been copied or has failed to be, and
// before the program goes on, to undo what BeforeSave's callbacks did. The
// checkpoint may not be durable yet. Point returns f's error on this rank, and Save
// on every rank.
func (c *Checkpointer) AfterSave(f func() error) { c.addCallback(afterSave, f) }

// OnRestore has f called once Restore has put back the state, and not on a fresh
// start. Restore returns f's error, on every rank.
func (c *Checkpointer) OnRestore(f func() error) { c.addCallback(onRestore, f) }

// OnStop has f called once a checkpoint that stops the job is durable. Point or
// Save returns f's error in place of ErrStopped, on every rank.
func (c *Checkpointer) OnStop(f func() error) { c.addCallback(onStop, f) }

func (c *Checkpointer) addCallback(m moment, f func() error) {
	switch {
	case !c.opened():
	case f == nil:
		c.deferError(fmt.Errorf("%s: %w: the function is nil", m, mpi.ErrArgument))
	default:
		c.callbacks[m] = append(c.callbacks[m], f)
	}
}

// runCallbacks calls them all even if one fails, since each looks after its own files.
func (c *Checkpointer) runCallbacks(m moment) error {
	var errs []error
	for _, f := range c.callbacks[m] {
		if err := f(); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", m, err))
		}
	}
	return errors.Join(errs...)
}
