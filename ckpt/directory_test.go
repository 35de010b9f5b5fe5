package ckpt_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/internal/store/storetest"
	"github.com/shmrun/shmrun/mpi"
)

func needRemovableLock(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows lets nobody remove a directory while a job has its lock file open")
	}
}

func TestARemovedDirectoryIsMadeAgain(t *testing.T) {
	needRemovableLock(t)
	s := newSite(t)
	wantError(t, s.started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		err := cp.Save()
		if cp.AwaitWrite(); world.Rank() == 0 {
			err = cmp.Or(err, os.RemoveAll(s.dir))
		}
		return cmp.Or(err, stop(cp))
	}), ckpt.ErrStopped)
	must(t, s.restore(2, func(*ckpt.Checkpointer) {}))
}

func TestADirectoryThatAnotherJobTookIsLeftAlone(t *testing.T) {
	needRemovableLock(t)
	a := newSite(t)
	b := &site{TB: t, dir: a.dir}
	var files map[string]string
	must(t, a.started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		err := cp.Save()
		if cp.AwaitWrite(); world.Rank() == 0 {
			err = cmp.Or(err, os.RemoveAll(a.dir))
			b.save(2, func(cp *ckpt.Checkpointer) { cp.Require("job", "B") })
			files = b.files()
		}
		for range 3 {
			wantError(t, cp.Save(), store.ErrLocked, "no longer has its directory's lock", "another job")
		}
		return err
	}))
	a.wantWarning(store.ErrLocked, "cannot mark the job finished")
	if !maps.Equal(b.files(), files) {
		t.Error("the directory has changed")
	}
	must(t, b.restore(2, func(cp *ckpt.Checkpointer) { cp.Require("job", "B") }))
}

// failing fails every operation of one name.
func failing(name string, errno syscall.Errno) ckpt.Option {
	return hooked(func(op storetest.Op) error {
		if op.Name == name {
			return errno
		}
		return nil
	})
}

func TestAFileSystemThatLacksAnOperation(t *testing.T) {
	for _, test := range []struct {
		op, want string
		errnos   []syscall.Errno
	}{
		{"lock", "a second job", []syscall.Errno{syscall.ENOSYS, syscall.ENOLCK, syscall.EOPNOTSUPP}},
		{"syncdir", "power cut", []syscall.Errno{syscall.EINVAL, syscall.EBADF, syscall.EACCES}},
		{"sync", "power cut", []syscall.Errno{syscall.EINVAL, syscall.ENOSYS}},
	} {
		for _, errno := range test.errnos {
			s := newSite(t, failing(test.op, errno))
			wantError(t, s.started(3, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
				return cmp.Or(cp.Save(), cp.Save(), stop(cp))
			}), ckpt.ErrStopped)
			s.wantWarning(errno, test.want, filepath.Dir(s.dir))
			s.wantGenerations("gen-00000002", "gen-00000003")
			must(t, s.started(3, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error { return cp.Save() }))
			s.wantRemark("resuming from checkpoint 3")
			s.wantWarning(errno, test.want)
		}
		wantError(t, newSite(t, failing(test.op, syscall.EIO)).started(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
			return cp.Save()
		}), syscall.EIO)
	}
}

func TestWithoutLocksTheFirstJobToSaveKeepsTheDirectory(t *testing.T) {
	a := newSite(t, failing("lock", syscall.ENOSYS))
	b := &site{TB: t, dir: a.dir, options: a.options}
	must(t, a.started(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		b.save(1, func(*ckpt.Checkpointer) {})
		b.unchanged(func() { wantError(t, cp.Save(), store.ErrLocked) })
		return nil
	}))
}

func TestTimedCheckpointsWithNoPointDrawOneWarning(t *testing.T) {
	s := newSite(t, ckpt.Every(time.Hour))
	points := false
	body := func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		if points {
			return cp.Point()
		}
		return nil
	}
	must(t, s.started(3, body))
	s.wantWarning(nil, "neither Point nor Save")
	points = true
	if must(t, s.started(3, body)); len(s.warnings) != 0 {
		t.Errorf("warned of %q", s.warnings)
	}
}
