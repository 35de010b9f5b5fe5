package ckpt_test

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/ckpt/internal/relay"
	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

// The job is stopped again and again, by each rank in turn, wherever that falls.
func TestStopAndResume(t *testing.T) {
	for _, tuning := range []string{"", "jitter=3", "ring=1K,inline=64,eager=256,fragment=256,fragments=2,jitter=5", "budget=0"} {
		for _, ranks := range []int{1, 2, 5} {
			t.Run(fmt.Sprint(ranks, "/", tuning), func(t *testing.T) {
				job := relay.Job{Steps: 30, Large: 20 << 10}
				want := unbroken(t, ranks, job)
				s := newSite(t)
				s.tuning = tuning
				for stops, from := 0, 0; ; stops++ {
					job.AtStep = func(cp *ckpt.Checkpointer, rank, step int) error {
						if rank == stops%ranks && step == from+2 {
							return cp.Request(true)
						}
						return nil
					}
					got, began, err := s.relay(ranks, job)
					if len(s.warnings) != 0 || stops > 0 && began == 0 {
						t.Fatalf("run %d began at step %d, with warnings %q", stops, began, s.warnings)
					}
					if from = began + 5; errors.Is(err, ckpt.ErrStopped) {
						continue
					}
					if must(t, err); got != want || stops == 0 {
						t.Errorf("after %d stops got %s, want %s", stops, got, want)
					}
					return
				}
			})
		}
	}
}

// Checkpoints are written in the background while the state changes under them.
func TestTimedCheckpointsSurviveAFailure(t *testing.T) {
	const ranks = 3
	errCrash := errors.New("crash")
	s := newSite(t, ckpt.Every(time.Millisecond))
	job := relay.Job{Steps: 1 << 30, Large: 20 << 10}
	job.AtStep = func(_ *ckpt.Checkpointer, rank, step int) error {
		// The third has begun, so the second is over.
		if later, _ := filepath.Glob(s.dir + "/gen-*[3-9]"); rank == 1 && len(later) != 0 {
			job.Steps = step + 3
			return errCrash
		}
		return nil
	}
	_, _, err := s.relay(ranks, job)
	wantError(t, err, errCrash)

	job.AtStep = nil
	got, _, err := s.relay(ranks, job)
	must(t, err)
	s.wantRemark("resuming from checkpoint ")
	if want := unbroken(t, ranks, job); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// The hold on the write shows that Point does not wait for it, and that what it
// writes is a copy.
func TestStateIsCopiedBeforePointReturns(t *testing.T) {
	changed := make(chan struct{})
	s := newSite(t, holdWrites(changed))
	grid := []int{1, 2, 3}
	wantError(t, s.open(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		cp.Register("grid", &grid)
		_, err := cp.Restore()
		err = cmp.Or(err, cp.Request(false), cp.Point())
		clear(grid)
		close(changed)
		return cmp.Or(err, io.EOF)
	}), io.EOF)
	must(t, s.restore(1, func(cp *ckpt.Checkpointer) { cp.Register("grid", &grid) }))
	if !slices.Equal(grid, []int{1, 2, 3}) {
		t.Errorf("restored %v", grid)
	}
}

// inFlight sends 8 MiB and some small messages across a stop, and expects each of
// them once after it, with its type, ahead of a newer one.
func inFlight(t testing.TB, world *mpi.Comm, dir string, resumes bool) {
	cp, err := ckpt.Open(world, ckpt.Dir(dir), ckpt.Remarks(io.Discard))
	must(t, err)
	restored, err := cp.Restore()
	if must(t, err); restored != resumes {
		t.Fatalf("restored is %v", restored)
	}
	large := make([]float64, 1<<20)
	for i := range large {
		large[i] = float64(i)
	}
	peer := 1 - world.Rank()
	if !restored {
		must(t, mpi.Bsend(world, []int32{1}, peer, 7))
		sent := mpi.Isend(world, large, peer, 7)
		value := mpi.IsendValue(world, "three", peer, 7)
		must(t, mpi.Bsend[byte](world, nil, peer, 7))
		must(t, mpi.Bsend(world, large, world.Rank(), 8))
		must(t, cp.Request(true))
		for err == nil {
			err = cp.Point()
		}
		wantError(t, err, ckpt.ErrStopped)
		must(t, mpi.WaitAll(sent, value))
		return
	}
	must(t, mpi.Bsend(world, []int32{5}, peer, 7))
	_, err = mpi.Probe[float32](world, peer, 7)
	wantError(t, err, mpi.ErrType)
	first, _, err1 := mpi.RecvSlice[int32](world, peer, 7)
	second, _, err2 := mpi.RecvSlice[float64](world, peer, 7)
	third, _, err3 := mpi.RecvValue[string](world, peer, 7)
	fourth, _, err4 := mpi.RecvSlice[byte](world, peer, 7)
	fifth, _, err5 := mpi.RecvSlice[int32](world, peer, 7)
	own, _, err6 := mpi.RecvSlice[float64](world, world.Rank(), 8)
	_, more, err7 := mpi.Iprobe[byte](world, mpi.AnySource, mpi.AnyTag)
	must(t, errors.Join(err1, err2, err3, err4, err5, err6, err7))
	if got := fmt.Sprintln(first, slices.Equal(second, large), third, len(fourth), fifth, slices.Equal(own, large), more); got != "[1] true three 0 [5] true false\n" {
		t.Errorf("got %s", got)
	}
}

func TestMessagesInFlightArriveOnce(t *testing.T) {
	for name, opts := range map[string][]mpitest.Option{
		"goroutines": nil,
		"checked":    {mpitest.Check()},
		"pipeline":   {mpitest.Processes(), mpitest.Tune("copy=pipeline")},
		"kernel":     {mpitest.Processes(), mpitest.Tune("copy=kernel")},
	} {
		t.Run(name, func(t *testing.T) {
			dir := mpitest.SharedDir(t)
			// The first job ignores ErrStopped and succeeds, which must not count as finishing.
			mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) { inFlight(t, world, dir, false) }, opts...)
			mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) { inFlight(t, world, dir, true) }, opts...)
		})
	}
}

// Most of the sends have found the ring full, and are still with rank 0 at the cut.
func TestABacklogIsSaved(t *testing.T) {
	const messages = 5000
	s, sent := newSite(t), make(chan struct{})
	s.tuning = "ring=1K,inline=64"
	wantError(t, s.started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		if world.Rank() == 0 {
			for i := range messages {
				mpi.Isend(world, []int{i}, 1, 0).Free()
			}
			close(sent)
		}
		<-sent
		return stop(cp)
	}), ckpt.ErrStopped)
	must(t, s.started(2, func(world *mpi.Comm, _ *ckpt.Checkpointer) error {
		for i := range messages * world.Rank() {
			got := []int{-1}
			if _, err := mpi.Recv(world, got, 0, 0); err != nil || got[0] != i {
				return fmt.Errorf("message %d is %v: %w", i, got, err)
			}
		}
		return nil
	}))
}

// Rank 0 cannot reach its Point until rank 1, parked at its own, takes the payload.
func TestBlockingSendCrossesAPoint(t *testing.T) {
	s := newSite(t)
	wantError(t, s.started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		if err := cmp.Or(cp.Request(true), mpi.Barrier(world)); err != nil || world.Rank() == 1 {
			return cmp.Or(err, cp.Point())
		}
		return cmp.Or(mpi.Send(world, make([]byte, 1<<20), 1, 0), cp.Point())
	}), ckpt.ErrStopped)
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

func TestOnlySuccessFinishesADirectory(t *testing.T) {
	s := newSite(t)
	nothing := func(*ckpt.Checkpointer) {}
	wantError(t, s.started(3, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		if err := cmp.Or(cp.Save(), cp.Close()); err != nil || world.Rank() != 2 {
			return err
		}
		return io.EOF
	}), io.EOF)
	must(t, s.restore(3, nothing))
	s.wantRemark("resuming from checkpoint 1 in " + s.dir)

	must(t, s.started(3, func(*mpi.Comm, *ckpt.Checkpointer) error { return nil }))
	wantError(t, s.restore(2, nothing), nil, "started afresh")
	s.wantRemark("finished; starting afresh")
}

func TestPruningKeepsTheNewestAndOthersFiles(t *testing.T) {
	for keep, want := range map[int][]string{0: {"gen-00000003", "gen-00000004"}, 1: {"gen-00000004"}} {
		s := newSite(t)
		if keep != 0 {
			s.options = []ckpt.Option{ckpt.Keep(keep)}
		}
		notes := filepath.Join(s.dir, "notes")
		must(t, cmp.Or(os.Mkdir(s.dir, 0o777), os.WriteFile(notes, []byte("mine"), 0o666)))
		must(t, s.started(2, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
			return cmp.Or(cp.Save(), cp.Save(), cp.Save(), cp.Save())
		}))
		if s.wantGenerations(want...); s.files()[notes] != "mine" {
			t.Error("a user's file is gone")
		}
	}
}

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

func TestIdlePointAllocatesNothing(t *testing.T) {
	must(t, newSite(t).started(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) (err error) {
		if n := testing.AllocsPerRun(1000, func() { err = cmp.Or(err, cp.Point()) }); n != 0 {
			t.Errorf("Point allocates %v times", n)
		}
		return err
	}))
}
