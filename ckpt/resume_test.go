package ckpt_test

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/ckpt/internal/relay"
	"github.com/shmrun/shmrun/mpi"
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

func TestIdlePointAllocatesNothing(t *testing.T) {
	must(t, newSite(t).started(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) (err error) {
		if n := testing.AllocsPerRun(1000, func() { err = cmp.Or(err, cp.Point()) }); n != 0 {
			t.Errorf("Point allocates %v times", n)
		}
		return err
	}))
}
