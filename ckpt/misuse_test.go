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

func TestPointRefusesAReceiveFromBeforeOpen(t *testing.T) {
	s := newSite(t, ckpt.Dir(""))
	must(t, s.run(1, func(world *mpi.Comm) error {
		r := mpi.Irecv[byte](world, nil, 0, 0)
		cp, err := ckpt.Open(world, s.opts()...)
		if err != nil {
			return err
		}
		_, err = cp.Restore()
		wantError(t, cmp.Or(err, cp.Point()), mpi.ErrArgument, "Irecv on world")
		return errors.Join(mpi.Bsend[byte](world, nil, 0, 0), mpi.WaitAll(r), cp.Close())
	}))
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
