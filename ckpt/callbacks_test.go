package ckpt_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

func TestCallbacks(t *testing.T) {
	s := newSite(t)
	var log []string
	length := 0
	register := func(cp *ckpt.Checkpointer) {
		note := func(name string) func() error {
			return func() error {
				log = append(log, fmt.Sprint(name, length))
				length++
				return nil
			}
		}
		cp.Register("length", &length)
		cp.BeforeSave(note("before"))
		cp.AfterSave(note("after"))
		cp.OnStop(note("stop"))
		cp.OnRestore(note("restore"))
	}
	s.save(1, register)
	must(t, s.restore(1, register))
	if got := strings.Join(log, " "); got != "before0 after1 stop2 restore1" {
		t.Errorf("got %s", got)
	}
}

func TestCallbackErrors(t *testing.T) {
	fails := func() error { return io.EOF }
	s := newSite(t)
	must(t, s.started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		after := false
		cp.AfterSave(func() error { after = true; return nil })
		if world.Rank() == 1 {
			cp.BeforeSave(fails)
		}
		if wantError(t, cp.Save(), nil, "rank 1: BeforeSave: EOF"); !after {
			t.Error("AfterSave's callback was skipped")
		}
		return nil
	}))
	s.wantGenerations()

	for _, add := range []func(*ckpt.Checkpointer, func() error){(*ckpt.Checkpointer).AfterSave, (*ckpt.Checkpointer).OnStop} {
		err := s.started(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error { add(cp, fails); return stop(cp) })
		if wantError(t, err, io.EOF); errors.Is(err, ckpt.ErrStopped) {
			t.Errorf("%v passes for a clean stop", err)
		}
	}
	wantError(t, s.restore(1, func(cp *ckpt.Checkpointer) { cp.OnRestore(fails) }), io.EOF)
}
