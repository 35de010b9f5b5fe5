package ckpt_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/internal/store/storetest"
	"github.com/shmrun/shmrun/mpi"
)

var errOurs = errors.New("the program's own")

func TestEveryRankRecognizesACallbacksError(t *testing.T) {
	type checkpointer = ckpt.Checkpointer
	for _, cause := range []error{errOurs, context.DeadlineExceeded, fs.ErrPermission, mpi.ErrNoMemory} {
		for _, add := range []func(*checkpointer, func() error){
			(*checkpointer).BeforeSave, (*checkpointer).AfterSave, (*checkpointer).OnStop, (*checkpointer).OnRestore,
		} {
			s := newSite(t)
			s.save(3, func(*checkpointer) {})
			must(t, s.open(3, func(world *mpi.Comm, cp *checkpointer) error {
				if world.Rank() == 1 {
					add(cp, func() error { return fmt.Errorf("flushing: %w", cause) })
				}
				_, err := cp.Restore()
				if err == nil {
					err = stop(cp)
				}
				if wantError(t, err, cause, "rank 1", "flushing"); errors.Is(err, ckpt.ErrStopped) {
					t.Errorf("%v passes for a clean stop", err)
				}
				return nil
			}))
		}
	}
}

func TestEveryRankRecognizesAFileSystemsError(t *testing.T) {
	for _, file := range []string{"lock.shmrun", "rank-2.shmrun", "pending.shmrun"} {
		s := newSite(t, hooked(func(op storetest.Op) error {
			if strings.HasSuffix(op.Path, file) {
				return syscall.EACCES
			}
			return nil
		}))
		must(t, s.run(3, func(world *mpi.Comm) error {
			cp, err := ckpt.Open(world, s.opts()...)
			if err == nil {
				_, err = cp.Restore()
				err = cmp.Or(err, cp.Save())
			}
			wantError(t, err, fs.ErrPermission, file)
			wantError(t, err, syscall.EACCES)
			return nil
		}))
	}
}

// Rank 1 fails with a checkpoint still being written. Between its Close and its
// failure, it lets rank 0 do all that it can.
func TestADeferredCloseHidesNoFailure(t *testing.T) {
	for name, wait := range map[string]func(*mpi.Comm, *ckpt.Checkpointer) error{
		"Allreduce": func(c *mpi.Comm, _ *ckpt.Checkpointer) error { return mpi.Allreduce(c, []int{0}, []int{0}, mpi.Sum) },
		"Save":      func(_ *mpi.Comm, cp *ckpt.Checkpointer) error { return cp.Save() },
	} {
		for _, fail := range []func() error{func() error { return errOurs }, func() error { panic(errOurs) }} {
			s := newSite(t, ckpt.Waits(time.Hour, time.Hour))
			wantError(t, s.started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
				if world.Rank() == 0 {
					return cmp.Or(cp.Request(false), mpi.Barrier(world), cp.Point(), wait(world, cp))
				}
				defer ckpt.AwaitBlocked(world, 0, name)
				defer func() { _ = cp.Close() }()
				return cmp.Or(mpi.Barrier(world), cp.Point(), fail())
			}), errOurs)
		}
	}
}

func TestSaveFailsForARankThatGoesOnAfterClose(t *testing.T) {
	s := newSite(t, ckpt.Waits(40*time.Millisecond, time.Hour))
	must(t, s.started(3, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		if world.Rank() == 1 {
			return cmp.Or(cp.Close(), mpi.Barrier(world))
		}
		wantError(t, cp.Save(), mpi.ErrPeerDone, "rank 1")
		return mpi.Barrier(world)
	}))
}

// Rank 1 stays away from each call in turn, until rank 0 is seen to wait there.
func TestHangReportsNameTheProgramsCall(t *testing.T) {
	s := newSite(t, ckpt.Waits(time.Hour, time.Hour))
	must(t, s.run(2, func(world *mpi.Comm) error {
		late := func(call string) {
			if world.Rank() == 0 {
				return
			}
			if site := ckpt.AwaitBlocked(world, 0, call); !strings.Contains(site, "/failure_test.go:") {
				t.Errorf("rank 0 is reported in %s at %q", call, site)
			}
		}
		late("Open")
		cp, err := ckpt.Open(world, s.opts()...)
		if err != nil {
			return err
		}
		late("Restore")
		_, err = cp.Restore()
		late("Save")
		if err = cmp.Or(err, cp.Save()); world.Rank() == 0 {
			cp.AwaitWrite()
			err = cmp.Or(err, cp.Request(false))
		}
		late("Point")
		return cmp.Or(err, cp.Point())
	}))
}
