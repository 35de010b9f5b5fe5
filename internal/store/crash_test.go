package store_test

import (
	"fmt"
	"math/rand/v2"
	"syscall"
	"testing"

	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/internal/store/storetest"
)

const crashDir = "/ckpt"

// An outcome is what a job was told, and so what the directory owes it.
type outcome struct {
	floor     uint64 // generations up to here are a finished job's
	durable   uint64 // the newest whose Commit succeeded
	finishing bool   // Finish was called
	finished  bool   // and succeeded
}

// job follows the package's protocol for three checkpoints, going on after any
// that fails.
func job(d store.Dir, keep int, out outcome) outcome {
	o, err := d.Lock()
	if err != nil {
		return out
	}
	_ = o.RemoveIncomplete()
	g := o.First(ranks)
	for range 3 {
		if save(d, o, g) == nil {
			out.durable = g.Number
			_ = o.Prune(keep)
		} else {
			_ = o.Abandon(g)
		}
		g = g.Next()
	}
	_ = o.Close()
	return out
}

// audit checks what a job left, and then that the next job cleans it all up.
func audit(t *testing.T, mem *storetest.Mem, out outcome) {
	t.Helper()
	d := at(t, crashDir, mem)
	o := lock(t, d)
	s, err := d.Survey(store.Choice{})
	check(t, err)
	for _, c := range s.Committed {
		check(t, c.Err)
		check(t, d.Verify(c.Generation)) // a crash leaves nothing damaged
		if c.Number <= out.floor || out.finished {
			t.Fatalf("generation %d of a finished job is on offer", c.Number)
		}
	}
	got, err := resume(d)
	check(t, err)
	if got < out.durable && (!out.finishing || !s.Finished) {
		t.Fatalf("resumed generation %d, though %d was durable", got, out.durable)
	}
	if got == 0 && (out.finished || out.floor > 0) && !s.Finished {
		t.Fatal("the finished mark is lost")
	}

	check(t, o.RemoveIncomplete())
	g := o.First(ranks)
	check(t, save(d, o, g))
	check(t, o.Prune(1))
	wantGens(t, mem, d, g.Number)
	wantResume(t, at(t, crashDir, mem.AfterPowerCut(nil)), g.Number)
}

func TestFaultAtEveryOperation(t *testing.T) {
	for _, c := range []struct {
		name  string
		keep  int
		start func(*testing.T, store.Dir) outcome
	}{
		{"new", 1, func(*testing.T, store.Dir) outcome { return outcome{} }},
		{"resumed", 2, func(t *testing.T, d store.Dir) outcome {
			check(t, d.Write(run(t, d, 2).Next(), 1, nil))
			return outcome{durable: 2}
		}},
		{"after a finished job", 2, func(t *testing.T, d store.Dir) outcome {
			run(t, d, 2)
			check(t, d.Finish(store.Lineage{}))
			return outcome{floor: 2}
		}},
	} {
		for _, crash := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/crash=%v", c.name, crash), func(t *testing.T) {
				base := storetest.NewMem()
				faultEverywhere(t, base, c.start(t, at(t, crashDir, base)), crash, c.keep)
			})
		}
	}
}

func faultEverywhere(t *testing.T, base *storetest.Mem, before outcome, crash bool, keep int) {
	k := 1
	defer func() { t.Logf("stopped at operation %d", k) }()
	for ; ; k++ {
		mem, fault := base.AfterKill(), &storetest.Fault{At: k, Crash: crash}
		d := at(t, crashDir, storetest.Hook(mem, fault.Before))
		out := job(d, keep, before)
		if !fault.Fired() {
			out.finishing, out.finished = true, d.Finish(store.Lineage{}) == nil
		}
		audit(t, mem.AfterKill(), out)
		audit(t, mem.AfterPowerCut(nil), out)
		if crash {
			rng := rand.New(rand.NewPCG(uint64(keep), uint64(k)))
			for range 3 {
				audit(t, mem.AfterPowerCut(rng), out)
			}
		}
		if !fault.Fired() {
			if !out.finished || out.durable < 3 {
				t.Fatalf("with no fault, the job ended as %+v", out)
			}
			return
		}
	}
}

func TestAbandonGivesSpaceBack(t *testing.T) {
	for k := 1; ; k++ {
		mem, fault := storetest.NewMem(), &storetest.Fault{}
		d := at(t, crashDir, storetest.Hook(mem, func(op storetest.Op) error { return fault.Before(op) }))
		run(t, d, 2)
		o := lock(t, d)
		g := o.First(ranks)
		fault = &storetest.Fault{At: k}
		err := save(d, o, g)
		if !fault.Fired() {
			check(t, err)
			return
		}
		wantErr(t, err, syscall.ENOSPC)
		check(t, o.Abandon(g))
		wantGens(t, mem, d, 1, 2)
		check(t, save(d, o, g.Next()))
		wantResume(t, d, 4)
	}
}

// A job is killed while it finishes. If the next one finds the mark and starts
// afresh, a power cut must not bring the old generations back.
func TestFreshStartIsNotUndone(t *testing.T) {
	for k := 1; ; k++ {
		mem, fault := storetest.NewMem(), &storetest.Fault{At: k, Crash: true}
		d := at(t, crashDir, mem)
		run(t, d, 1)
		err := at(t, crashDir, storetest.Hook(mem, fault.Before)).Finish(store.Lineage{})
		lock(t, d)
		got, resumeErr := resume(d)
		check(t, resumeErr)
		wantResume(t, at(t, crashDir, mem.AfterPowerCut(nil)), got)
		if !fault.Fired() {
			check(t, err)
			wantResume(t, d, 0)
			return
		}
	}
}
