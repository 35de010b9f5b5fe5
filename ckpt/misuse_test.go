package ckpt_test

import (
	"cmp"
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

// Each case starts something that may not cross a Point, and returns what ends it.
// There is no directory: the first test run must show the mistake.
func TestPointRefusesWhatCannotCross(t *testing.T) {
	buf := func() []int { return []int{1} }
	for want, start := range map[string]func(*mpi.Comm) func() error{
		"Irecv on world": func(c *mpi.Comm) func() error {
			r := mpi.Irecv(c, buf(), 0, 0)
			return func() error { return cmp.Or(mpi.Send(c, buf(), 0, 0), mpi.WaitAll(r)) }
		},
		"Irecv on world has not been waited for": func(c *mpi.Comm) func() error { // though it is complete
			sent, r := mpi.Send(c, buf(), 0, 0), mpi.Irecv(c, buf(), 0, 0)
			return func() error { return cmp.Or(sent, mpi.WaitAll(r)) }
		},
		"Irecv": func(c *mpi.Comm) func() error { // and never can be
			mpi.Irecv(c, buf(), 0, 0).Free()
			return func() error { return mpi.Send(c, buf(), 0, 0) }
		},
		"Issend": func(c *mpi.Comm) func() error {
			r := mpi.Issend(c, buf(), 0, 0)
			return func() error { return mpi.WaitAll(mpi.Irecv(c, buf(), 0, 0), r) }
		},
		"Ibarrier": func(c *mpi.Comm) func() error {
			r := mpi.Ibarrier(c)
			return func() error { return mpi.WaitAll(r) }
		},
		"Mprobe": func(c *mpi.Comm) func() error {
			sent := mpi.Send(c, buf(), 0, 0)
			m, _, err := mpi.Mprobe[int](c, 0, 0)
			return func() error { return cmp.Or(sent, err, mpi.WaitAll(mpi.Imrecv(c, buf(), m))) }
		},
	} {
		must(t, newSite(t, ckpt.Dir("")).started(1, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
			end := start(world)
			wantError(t, cp.Point(), mpi.ErrArgument, want)
			return cmp.Or(end(), cp.Point())
		}))
	}
}

func TestSaveFailsEverywhereForOneRanksReceive(t *testing.T) {
	must(t, newSite(t).started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		var r mpi.Request
		if world.Rank() == 1 {
			r = mpi.Irecv(world, []int{0}, 0, 0)
		}
		if wantError(t, cp.Save(), mpi.ErrArgument, "rank 1", "Irecv"); world.Rank() == 0 {
			r = mpi.Isend(world, []int{0}, 1, 0)
		}
		return cmp.Or(mpi.WaitAll(r), cp.Save())
	}))
}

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

func TestAStraddlingCollectiveIsVetoed(t *testing.T) {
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

func TestMessagesNeedALastingCommunicator(t *testing.T) {
	must(t, newSite(t).started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		late, err := world.Dup()
		if err = cmp.Or(err, mpi.Send(late, []int{1}, 1-late.Rank(), 4)); err != nil {
			return err
		}
		wantError(t, cp.Save(), mpi.ErrArgument, "tag 4", "not made before Restore")
		return cmp.Or(mpi.WaitAll(mpi.Irecv(late, []int{0}, mpi.AnySource, 4)), cp.Save(), late.Free(), cp.Save())
	}))
}

func TestRestoreRefusesAMessageInFlight(t *testing.T) {
	must(t, newSite(t, ckpt.Dir("")).open(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) (err error) {
		if world.Rank() == 0 {
			err = mpi.Send(world, []int{1}, 1, 9)
		}
		_, refusal := cp.Restore()
		wantError(t, refusal, mpi.ErrArgument, "tag 9", "after Restore")
		return err
	}))
}

func TestRestoreReportsBadRegistrations(t *testing.T) {
	var n int
	type secretive struct{ Shown, hidden int }
	for want, test := range map[string]struct {
		kind     error
		register func(*ckpt.Checkpointer)
	}{
		`Register("value")`: {mpi.ErrArgument, func(cp *ckpt.Checkpointer) { cp.Register("value", n) }},
		`Register("nil")`:   {mpi.ErrArgument, func(cp *ckpt.Checkpointer) { cp.Register("nil", nil) }},
		`Register("null")`:  {mpi.ErrArgument, func(cp *ckpt.Checkpointer) { cp.Register("null", (*int)(nil)) }},
		`Register("")`:      {mpi.ErrArgument, func(cp *ckpt.Checkpointer) { cp.Register("", &n) }},
		"taken":             {mpi.ErrArgument, func(cp *ckpt.Checkpointer) { cp.Register("n", &n); cp.Require("n", n) }},
		`Require("nil")`:    {mpi.ErrArgument, func(cp *ckpt.Checkpointer) { cp.Require("nil", nil) }},
		"BeforeSave":        {mpi.ErrArgument, func(cp *ckpt.Checkpointer) { cp.BeforeSave(nil) }},
		"AfterSave":         {mpi.ErrArgument, func(cp *ckpt.Checkpointer) { cp.AfterSave(nil) }},
		"OnRestore":         {mpi.ErrArgument, func(cp *ckpt.Checkpointer) { cp.OnRestore(nil) }},
		"OnStop":            {mpi.ErrArgument, func(cp *ckpt.Checkpointer) { cp.OnStop(nil) }},
		"hidden":            {mpi.ErrType, func(cp *ckpt.Checkpointer) { cp.Register("s", &secretive{hidden: 1}) }},
		"interface":         {mpi.ErrType, func(cp *ckpt.Checkpointer) { cp.Register("e", new(error)) }},
		"function":          {mpi.ErrType, func(cp *ckpt.Checkpointer) { cp.Require("f", t.Name) }},
	} {
		must(t, newSite(t, ckpt.Dir("")).open(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
			if world.Rank() == 1 {
				test.register(cp)
			}
			_, err := cp.Restore()
			wantError(t, err, test.kind, "rank 1", want)
			wantError(t, cp.Point(), mpi.ErrArgument, "Restore has not succeeded")
			return nil
		}))
	}
}

func TestCallsOutOfOrder(t *testing.T) {
	s := newSite(t)
	must(t, s.open(1, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		wantError(t, cp.Save(), mpi.ErrArgument, "Restore")
		_, err := ckpt.Open(world)
		wantError(t, err, mpi.ErrArgument, "already called Open")
		if _, err := cp.Restore(); err != nil {
			return err
		}
		_, err = cp.Restore()
		wantError(t, err, mpi.ErrArgument, "already")
		cp.Register("late", new(int))
		wantError(t, cp.Point(), mpi.ErrArgument, `"late"`, "after Restore")
		err = cp.Close()
		wantError(t, cp.Point(), mpi.ErrArgument, "closed")
		wantError(t, cp.Request(false), mpi.ErrArgument, "closed")
		return err
	}))
	must(t, newSite(t, ckpt.Dir(""), ckpt.Every(time.Nanosecond)).started(2, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		wantError(t, cp.Save(), mpi.ErrArgument, "no directory")
		wantError(t, cp.Request(true), mpi.ErrArgument, "no directory")
		return cp.Point()
	}))
}

func TestMisuseDuringAndAfterRestore(t *testing.T) {
	for want, misuse := range map[string]func(*ckpt.Checkpointer){
		`Register("late")`: func(cp *ckpt.Checkpointer) { cp.OnRestore(func() error { cp.Register("late", new(int)); return nil }) },
		"closed":           func(cp *ckpt.Checkpointer) { cp.OnRestore(cp.Close) },
		"OnStop":           func(cp *ckpt.Checkpointer) { cp.OnRestore(func() error { cp.OnStop(nil); return nil }) },
	} {
		s := newSite(t)
		s.save(1, func(*ckpt.Checkpointer) {})
		must(t, s.open(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
			misuse(cp)
			_, err := cp.Restore()
			wantError(t, err, mpi.ErrArgument, want)
			wantError(t, cp.Point(), mpi.ErrArgument, want)
			return nil
		}))
		must(t, s.restore(1, func(*ckpt.Checkpointer) {})) // so it was not marked finished
	}
	must(t, newSite(t).started(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		cp.BeforeSave(nil)
		wantError(t, cp.Save(), mpi.ErrArgument, "BeforeSave", "nil")
		return nil
	}))
}

func TestACheckpointerNotFromOpen(t *testing.T) {
	for _, cp := range []*ckpt.Checkpointer{nil, {}} {
		cp.Register("n", new(int))
		cp.Require("size", 1)
		for _, add := range []func(func() error){cp.BeforeSave, cp.AfterSave, cp.OnRestore, cp.OnStop} {
			add(cp.Close)
		}
		_, err := cp.Restore()
		for _, err := range []error{err, cp.Point(), cp.Save(), cp.Request(false)} {
			wantError(t, err, mpi.ErrArgument, "did not come from Open")
		}
		must(t, cp.Close())
	}
}

func TestOnlyOpenEndsWithTheWorldsContext(t *testing.T) {
	s := newSite(t)
	wantError(t, s.run(2, func(world *mpi.Comm) error {
		ctx, cancel := context.WithCancel(context.Background())
		cp, err := ckpt.Open(world.WithContext(ctx), s.opts()...)
		if cancel(); err != nil {
			return err
		}
		_, err = cp.Restore()
		return cmp.Or(err, mpi.Send(world, []int{1}, 0, 0), stop(cp))
	}), ckpt.ErrStopped)
	must(t, s.restore(2, func(*ckpt.Checkpointer) {}))

	wantError(t, s.run(2, func(world *mpi.Comm) error {
		if world.Rank() == 1 {
			<-world.Context().Done()
			return nil
		}
		ctx, cancel := context.WithCancel(context.Background())
		cancel()
		_, err := ckpt.Open(world.WithContext(ctx), s.opts()...)
		return err
	}), context.Canceled, "ckpt: Open")
}

func TestOpenRefuses(t *testing.T) {
	s := newSite(t)
	_, err := ckpt.Open(nil)
	wantError(t, err, mpi.ErrArgument)
	must(t, s.run(2, func(world *mpi.Comm) error {
		refuses := func(c *mpi.Comm, option ckpt.Option, kind error, text string) {
			_, err := ckpt.Open(c, option)
			wantError(t, err, kind, text)
		}
		refuses(world, ckpt.Keep(0), mpi.ErrArgument, "Keep(0)")
		refuses(world, ckpt.Every(-time.Second), mpi.ErrArgument, "Every(-1s)")
		refuses(world, ckpt.Keep(1+world.Rank()), mpi.ErrMismatch, "Keep:2")
		refuses(world, ckpt.Dir(os.DevNull), nil, os.DevNull)
		alone, err := world.Split(world.Rank(), 0)
		refuses(alone, ckpt.Option{}, mpi.ErrArgument, "not the world")
		return err
	}))
}

// The search that stands in for draining over a system MPI needs only what every
// transport has, so it can be tried here.
func TestSweep(t *testing.T) {
	must(t, newSite(t).started(3, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		objection, err := cp.Sweep()
		next, previous := (world.Rank()+1)%3, (world.Rank()+2)%3
		if err := cmp.Or(objection, err, mpi.Barrier(world), mpi.Send(world, []int{42}, next, 3)); err != nil {
			return err
		}
		objection, err = cp.Sweep()
		wantError(t, objection, errors.ErrUnsupported, "tag 3")
		got := []int{0}
		if err := cmp.Or(err, mpi.WaitAll(mpi.Irecv(world, got, previous, mpi.AnyTag))); err != nil || got[0] != 42 {
			t.Errorf("the message is now %v, %v", got, err)
		}
		return nil
	}))
	wantError(t, newSite(t).started(1, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		sent := mpi.Send(world, []int{1}, 0, ckpt.MarkerTag)
		_, err := cp.Sweep()
		return cmp.Or(sent, err)
	}), errors.ErrUnsupported, "reserve")
}
