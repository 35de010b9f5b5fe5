package checkpoint

import (
	"errors"
	"fmt"

	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/mpi"
)

// A Moment says when a callback runs. Its value is the name of ckpt's method that adds it.
type Moment string

// The moments.
const (
	BeforeSave Moment = "BeforeSave"
	AfterSave  Moment = "AfterSave"
	OnRestore  Moment = "OnRestore"
	OnResize   Moment = "OnResize"
	OnStop     Moment = "OnStop"
)

// Resuming returns, to an OnResize callback, the checkpoint that is being restored.
func (c *Checkpointer) Resuming() *saved.Checkpoint { return c.resuming }

// AddCallback has f called at a moment.
func (c *Checkpointer) AddCallback(m Moment, f func() error) {
	switch {
	case !c.opened():
	case f == nil:
		c.deferError(fmt.Errorf("%s: %w: the function is nil", m, mpi.ErrArgument))
	default:
		c.callbacks[m] = append(c.callbacks[m], f)
	}
}

// runCallbacks calls them all even if one fails, since each looks after its own files.
func (c *Checkpointer) runCallbacks(m Moment) error {
	var errs []error
	for _, f := range c.callbacks[m] {
		if err := f(); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", m, err))
		}
	}
	return errors.Join(errs...)
}
