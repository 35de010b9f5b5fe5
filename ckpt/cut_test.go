package ckpt_test

import (
	"cmp"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

// In each case rank 0 parks at its first Point, and rank 1 cannot reach its own.
func TestACheckpointAddsNoDeadlock(t *testing.T) {
	released := make(chan struct{})
	recv := func(c *mpi.Comm) error { return mpi.WaitAll(mpi.Irecv(c, []int{0}, 1-c.Rank(), 0)) }
	for name, test := range map[string]struct {
		after, before func(*mpi.Comm) error // rank 0's Point, and rank 1's
		patience      time.Duration
		want          string
	}{
		"receive":          {func(c *mpi.Comm) error { return mpi.Send(c, []int{0}, 1, 0) }, recv, time.Hour, "Irecv"},
		"synchronous send": {recv, func(c *mpi.Comm) error { return mpi.Ssend(c, []int{0}, 0, 0) }, time.Hour, "Ssend"},
		"barrier":          {mpi.Barrier, mpi.Barrier, time.Hour, "Barrier"},
		"finished":         {func(*mpi.Comm) error { return nil }, nil, time.Hour, "rank 1 finished"},
		"channel": {
			func(*mpi.Comm) error { close(released); return nil },
			func(*mpi.Comm) error { <-released; return nil },
			50 * time.Millisecond, "not every rank had reached call 1 of Point",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, ckpt.Waits(40*time.Millisecond, test.patience))
			must(t, s.started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
				if world.Rank() == 0 {
					return cmp.Or(cp.Request(true), cp.Point(), test.after(world))
				} else if test.before == nil {
					return nil
				}
				return cmp.Or(test.before(world), cp.Point())
			}))
			s.wantWarning(nil, "no checkpoint was taken", test.want)
			s.wantGenerations()
		})
	}
}

func TestSaveFailsOnceARankHasFinished(t *testing.T) {
	wantError(t, newSite(t).started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		if world.Rank() == 1 {
			return nil
		}
		return cp.Save()
	}), mpi.ErrPeerDone)
}

func TestAFailureReleasesParkedRanks(t *testing.T) {
	s := newSite(t)
	wantError(t, s.started(3, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		if err := cmp.Or(cp.Request(false), mpi.Barrier(world)); err != nil || world.Rank() == 2 {
			mpi.Abort(world, 3)
		}
		return cp.Point()
	}), nil, "Abort")
	wantError(t, s.restore(1, func(*ckpt.Checkpointer) {}), nil, "started afresh") // and is not locked
}

func TestAStraddlingCollectiveFailsTheCheckpoint(t *testing.T) {
	for _, late := range []bool{false, true} {
		s := newSite(t)
		must(t, s.started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) (err error) {
			c := world
			if late {
				c, err = world.Dup()
			}
			if err == nil && world.Rank() == 0 {
				err = mpi.Bcast(c, []int{1}, 0)
			}
			wantError(t, cp.Save(), mpi.ErrMismatch, "straddles", "rank 1 has called")
			if err == nil && world.Rank() == 1 {
				err = mpi.Bcast(c, []int{0}, 0)
			}
			return cmp.Or(err, cp.Save())
		}))
		s.wantGenerations("gen-00000002")
	}
}

func TestACommunicatorThatOnlySomeHaveFreedFailsTheCheckpoint(t *testing.T) {
	must(t, newSite(t).started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		late, err := world.Dup()
		if err == nil && world.Rank() == 0 {
			err = late.Free()
		}
		wantError(t, cp.Save(), mpi.ErrMismatch, "only 1 of the 2 members")
		if err == nil && world.Rank() == 1 {
			err = late.Free()
		}
		return cmp.Or(err, cp.Save())
	}))
}

func TestUnevenRanksUseSave(t *testing.T) {
	s := newSite(t)
	body := func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		if world.Rank() == 0 {
			must(t, cp.Request(true))
		}
		err := mpi.Barrier(world)
		for range world.Rank() { // all but rank 0 park, and must give way
			err = cmp.Or(err, cp.Point())
		}
		return cmp.Or(err, cp.Save())
	}
	wantError(t, s.started(4, body), ckpt.ErrStopped)
	if len(s.warnings) != 0 {
		t.Errorf("warned of %q", s.warnings)
	}
	s.wantGenerations("gen-00000001")
}

func TestPointsLineUpAgainAfterSave(t *testing.T) {
	s := newSite(t)
	wantError(t, s.started(3, func(world *mpi.Comm, cp *ckpt.Checkpointer) (err error) {
		for range 5 * world.Rank() {
			err = cmp.Or(err, cp.Point())
		}
		for err = cmp.Or(err, cp.Save(), cp.Request(true)); err == nil; {
			if err = cp.Point(); err == nil {
				err = mpi.Barrier(world)
			}
		}
		return err
	}), ckpt.ErrStopped)
	if len(s.warnings) != 0 {
		t.Errorf("warned of %q", s.warnings)
	}
}

// Save restarts the count of Points, so both requests are for the first.
func TestARankThatParkedBeforeASaveIsNotTakenForParkedAfterIt(t *testing.T) {
	s := newSite(t, ckpt.Waits(40*time.Millisecond, time.Hour))
	must(t, s.started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) (err error) {
		if world.Rank() == 0 {
			err = cp.Request(false)
		}
		err = cmp.Or(err, mpi.Barrier(world), cp.Point(), cp.Save())
		if cp.AwaitWrite(); world.Rank() == 1 {
			return cmp.Or(err, mpi.WaitAll(mpi.Irecv[byte](world, nil, 0, 0)))
		}
		return cmp.Or(err, cp.Request(false), cp.Point(), mpi.Send[byte](world, nil, 1, 0))
	}))
	s.wantWarning(nil, "no checkpoint was taken", "call 1 of Point")
	s.wantGenerations("gen-00000001", "gen-00000002")
}
