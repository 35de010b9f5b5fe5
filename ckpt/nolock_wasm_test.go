package ckpt_test

import (
	"cmp"
	"errors"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

func TestWebAssemblySaysOnceThatItHasNoLocks(t *testing.T) {
	s := newSite(t, ckpt.FS(store.OS{}))
	wantError(t, s.started(2, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		return cmp.Or(cp.Save(), stop(cp))
	}), ckpt.ErrStopped)
	s.wantWarning(errors.ErrUnsupported, "a second job")
	must(t, s.restore(2, func(*ckpt.Checkpointer) {}))
}
