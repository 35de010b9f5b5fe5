package ckpt_test

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

func perRank[T any](v T) func(*ckpt.Checkpointer) {
	return func(cp *ckpt.Checkpointer) { cp.Register("a", new(v)) }
}

func withOnResize(register func(*ckpt.Checkpointer)) func(*ckpt.Checkpointer) {
	return func(cp *ckpt.Checkpointer) {
		register(cp)
		cp.OnResize(func(*ckpt.Saved) error { return nil })
	}
}

func TestWhatCannotMoveIsRefused(t *testing.T) {
	none := func(*ckpt.Checkpointer) {}
	for text, runs := range map[string][2]func(*ckpt.Checkpointer){
		`taken by 2 ranks, but this job has 3: "a" was saved as a per-rank value, and the program has no OnResize`: {perRank(1), perRank(1)},
		`"a" was saved as a per-rank value, and the program has no OnResize`:                                       {perRank(1), none},
		`"a" is registered as a per-rank value, and the program has no OnResize`:                                   {none, perRank(1)},
		`"a" was saved as a per-rank value, and is now a replicated value; resume on 2 first`:                      {perRank(1), replicated(1)},
		`"a" was saved as a per-rank value, and is now a list`:                                                     {perRank([]int{}), withOnResize(list[int])},
		`"a" was saved as a distributed array, and is now a list`:                                                  {empty[int](0), list[int]},
		`it lacks "a"`:                           {none, withOnResize(replicated(1))},
		`it has "a"`:                             {replicated(1), withOnResize(none)},
		`it requires "n" to be 1, but that is 2`: {func(cp *ckpt.Checkpointer) { cp.Require("n", 1) }, func(cp *ckpt.Checkpointer) { cp.Require("n", 2) }},
	} {
		s := newSite(t)
		s.save(2, runs[0])
		s.unchanged(func() { wantError(t, s.restore(3, runs[1]), nil, text) })
	}

	s := newSite(t)
	wantError(t, s.started(4, func(world *mpi.Comm, cp *ckpt.Checkpointer) (err error) {
		if world.Rank() == 0 {
			err = mpi.Send(world, []int{1}, 3, 0)
		}
		return cmp.Or(err, stop(cp))
	}), ckpt.ErrStopped)
	s.unchanged(func() {
		wantError(t, s.restore(2, withOnResize(none)), nil, "taken by 4 ranks", "messages were in flight to rank 3")
	})
}

func TestAListKeepsItsPartsOnTheSameCountAndIsSplitEvenlyOnAnother(t *testing.T) {
	s := newSite(t)
	parts := [][]int{{1, 2, 3, 4, 5}, nil, {6, 7}}
	for run, want := range [][][]int{parts, parts, {{1, 2, 3, 4}, {5, 6, 7}}, {{1}, {2}, {3}, {4}, {5}, {6}, {7}, {}}} {
		wantError(t, s.open(len(want), func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
			want := want[world.Rank()]
			raw, encoded := []int{-1}, []*int{nil}
			ckpt.RegisterList(cp, "raw", &raw)
			ckpt.RegisterList(cp, "encoded", &encoded)
			_, err := cp.Restore()
			if run != 0 && (!slices.Equal(raw, want) || !slices.EqualFunc(encoded, want, func(p *int, v int) bool { return *p == v })) {
				t.Errorf("rank %d of %d got %v and %d pointers, want %v", world.Rank(), world.Size(), raw, len(encoded), want)
			}
			raw, encoded = want, nil
			for _, v := range want {
				encoded = append(encoded, &v)
			}
			return cmp.Or(err, stop(cp))
		}), ckpt.ErrStopped)
	}
}

func TestOnResizeStandsForRegisterAndOnRestore(t *testing.T) {
	s := newSite(t)
	var kept atomic.Pointer[ckpt.Saved]
	run := func(ranks int, failure error, want ...int) error {
		return s.open(ranks, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
			step, all, restores, oldSum := 0, []int{-1, -1}, 0, 0
			own := all[:1]
			cp.Register("all", &all)
			cp.Register("own", &own)
			cp.RegisterReplicated("step", &step)
			cp.OnRestore(func() error { restores++; return nil })
			cp.OnResize(func(old *ckpt.Saved) error {
				kept.Store(old)
				for rank := range old.Ranks() {
					var theirs []int
					failure := old.Read(rank, "own", &theirs)
					if failure != nil {
						return failure
					}
					oldSum += step * theirs[0]
				}
				return failure
			})
			if _, err := cp.Restore(); err != nil {
				return err
			}
			if got := []int{step, min(own[0], 0), restores, oldSum}; !slices.Equal(got, want) || &own[0] != &all[0] {
				t.Errorf("on %d ranks got %v, want %v", ranks, got, want)
			}
			step, own[0] = step+1, world.Rank()+1
			return stop(cp)
		})
	}
	wantError(t, run(3, nil, 0, -1, 0, 0), ckpt.ErrStopped)
	wantError(t, run(3, nil, 1, 0, 1, 0), ckpt.ErrStopped)
	wantError(t, run(2, io.EOF), io.EOF, "OnResize")
	wantError(t, run(2, nil, 2, -1, 0, 2*(1+2+3)), ckpt.ErrStopped)
	wantError(t, kept.Load().Read(0, "step", new(int)), mpi.ErrArgument, "not open")
}

func TestReplicatedValuesShareMemoryAgainOnAnotherCount(t *testing.T) {
	s := newSite(t)
	s.save(2, func(cp *ckpt.Checkpointer) {
		all := []int{1, 2, 3}
		cp.RegisterReplicated("all", &all)
		cp.RegisterReplicated("best", new(&all[2]))
	})
	wantError(t, s.open(3, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		all, best, restored := []int(nil), (*int)(nil), false
		cp.RegisterReplicated("all", &all)
		cp.RegisterReplicated("best", &best)
		cp.OnRestore(func() error { restored = true; return nil })
		if _, err := cp.Restore(); err != nil || best != &all[2] || !restored {
			return errors.Join(err, io.ErrUnexpectedEOF)
		}
		return io.EOF
	}), io.EOF)
}

func TestDamageAnywhereFallsBackOnAnotherCount(t *testing.T) {
	dims := []int{1, 2, 300_000}
	for name, damage := range damages {
		for _, file := range []string{"rank-0.shmrun", "rank-1.shmrun"} {
			s := newSite(t)
			must(t, advance(s, blocks(dims, [3]int{1, 1, 3}, 0), 0))
			must(t, advance(s, blocks(dims, [3]int{1, 2, 1}, 0), 1))
			must(t, damage(filepath.Join(s.dir, "gen-00000002", file)))
			if err := advance(s, blocks(dims, [3]int{1, 1, 5}, 0), 1); len(s.warnings) != 1 || !errors.Is(err, s.warnings[0]) {
				t.Errorf("with %s %s: %v", file, name, err)
			}
		}
	}
}

func TestTheSharesOfAnotherCountVerifyEveryPiece(t *testing.T) {
	s, dims := newSite(t), []int{1, 2, 400_000}
	must(t, advance(s, blocks(dims, [3]int{1, 2, 1}, 0), 0))
	for _, file := range []string{"rank-0.shmrun", "rank-1.shmrun"} {
		path := filepath.Join(s.dir, "gen-00000001", file)
		data, err := os.ReadFile(path)
		must(t, err)
		for at := 1000; at < len(data); at += 1 << 20 {
			data[at] ^= 1
			must(t, os.WriteFile(path, data, 0o666))
			for _, ranks := range []int{1, 3} {
				wantError(t, advance(s, blocks(dims, [3]int{1, 1, ranks}, 0), 1), nil, "is whole", file)
			}
			data[at] ^= 1
		}
		must(t, os.WriteFile(path, data, 0o666))
	}
}

func TestAPointerIntoAListKeepsItsValueOnAnotherCount(t *testing.T) {
	s := newSite(t)
	for _, ranks := range []int{3, 2} {
		wantError(t, s.open(ranks, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
			all := []int{world.Rank(), 7}
			best := &all[1]
			ckpt.RegisterList(cp, "all", &all)
			cp.RegisterReplicated("best", &best)
			if _, err := cp.Restore(); err != nil || *best != 7 {
				return errors.Join(err, io.ErrUnexpectedEOF)
			}
			return stop(cp)
		}), ckpt.ErrStopped)
	}
}

func TestAProgramMayChangeHowItRegisters(t *testing.T) {
	resume := func(length int) error {
		s := copyOf(t, "v1")
		return s.run(fixtureRanks, func(world *mpi.Comm) error {
			got, want := &fixtureState{Grid: make([]float64, length)}, fixtureOf(world.Rank())
			_, _, err := got.restoreWith(world, s, func(cp *ckpt.Checkpointer, name string, ptr any) {
				switch name {
				case "Step":
					cp.RegisterReplicated(name, ptr)
				case "Cells":
					ckpt.RegisterList(cp, name, &got.Cells)
				case "Grid":
					ckpt.RegisterDistributed(cp, name, &got.Grid, func() ckpt.Layout {
						return ckpt.Layout{Dims: []int{fixtureRanks}, Local: span(1, 1), Global: span(world.Rank(), 1)}
					})
				default:
					cp.Register(name, ptr)
				}
			})
			if err == nil && !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
			return err
		})
	}
	must(t, resume(3))
	wantError(t, resume(4), mpi.ErrMismatch, `"Grid" was saved as a per-rank value of 3 elements, and now has 4`)
}

func TestFieldsAreComparedByName(t *testing.T) {
	type vec struct{ X, Y float64 }
	type swapped struct{ Y, X float64 }
	type body[V any] struct {
		Mass float64
		Path [2]V
	}
	s := newSite(t)
	s.save(1, perRank([]body[vec]{{}}))
	wantError(t, s.restore(1, perRank([]body[swapped]{})), mpi.ErrType, `"a"`, `has the field "X" in place of "Y"`)
	must(t, s.restore(1, perRank([]body[struct{ X, Y float64 }]{})))
	must(t, s.restore(1, perRank([][5]float64{})))
}

func TestContinueResumesAFinishedJob(t *testing.T) {
	s := newSite(t)
	for _, run := range []struct {
		option      ckpt.Option
		from, steps int
	}{{ckpt.Continue(), 0, 2}, {ckpt.Continue(), 2, 5}, {ckpt.Continue(), 5, 7}, {ckpt.Option{}, 0, 1}, {ckpt.Continue(), 1, 2}} {
		s.options = []ckpt.Option{run.option}
		must(t, s.open(1+run.steps%3, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
			var step int
			cp.RegisterReplicated("step", &step)
			_, err := cp.Restore()
			if step != run.from {
				t.Errorf("the job began at step %d, want %d", step, run.from)
			}
			step = run.steps
			return cmp.Or(err, cp.Save())
		}))
	}
}

func TestRequestedTellsALeaderWhenToSave(t *testing.T) {
	must(t, newSite(t).started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) (err error) {
		for range 3 {
			idle := !cp.Requested()
			if err = cmp.Or(err, mpi.Barrier(world)); world.Rank() == 1 {
				err = cmp.Or(err, cp.Request(false))
			}
			if err = cmp.Or(err, mpi.Barrier(world)); !idle || !cp.Requested() {
				t.Errorf("Requested gave %v before a request, and %v after it", !idle, cp.Requested())
			}
			err = cmp.Or(err, cp.Save())
		}
		return err
	}))
	if (*ckpt.Checkpointer)(nil).Requested() {
		t.Error("a nil Checkpointer has a request")
	}
}
