package ckpt_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/internal/store/storetest"
	"github.com/shmrun/shmrun/mpi"
)

// A sharedState is that of the program that wrote testdata/v2-shared. It has a value of each
// scope and kind. The ranks hold the grid's columns in turn.
type sharedState struct {
	Step    int
	Weights []float32
	Grid    []fixtureCell
	Cells   []fixtureCell
	Words   []string
	Own     int // after a resize, the sum of the old ranks'
}

var sharedDims = []int{4, 7}

func columnsOf(world *mpi.Comm) (indices []int) {
	for i := range sharedDims[0] * sharedDims[1] {
		if i%sharedDims[1]%world.Size() == world.Rank() {
			indices = append(indices, i)
		}
	}
	return indices
}

func sharedOf(world *mpi.Comm, step int) *sharedState {
	s := &sharedState{Step: step, Weights: []float32{1.5, float32(step)}, Cells: []fixtureCell{}, Words: []string{}, Own: 100}
	for _, i := range columnsOf(world) {
		s.Grid = append(s.Grid, fixtureCell{int16(i), float64(step)})
	}
	first, n := mpi.Block(5, world.Size(), world.Rank())
	for i := first; i < first+n; i++ {
		s.Cells, s.Words = append(s.Cells, fixtureCell{int16(step), float64(i)}), append(s.Words, strings.Repeat("w", i))
	}
	return s
}

func (s *sharedState) restore(world *mpi.Comm, cp *ckpt.Checkpointer) error {
	cp.Require("size", 512)
	cp.RegisterReplicated("step", &s.Step)
	cp.RegisterReplicated("weights", &s.Weights)
	ckpt.RegisterDistributed(cp, "grid", &s.Grid, func() ckpt.Layout {
		return ckpt.Layout{Dims: sharedDims, Local: span(0, len(columnsOf(world))), Global: mpi.Indexed(columnsOf(world))}
	})
	ckpt.RegisterList(cp, "cells", &s.Cells)
	ckpt.RegisterList(cp, "words", &s.Words)
	cp.Register("own", &s.Own)
	cp.OnResize(func(old *ckpt.Saved) error { return old.Read(old.Ranks()-1, "own", &s.Own) })
	_, err := cp.Restore()
	return err
}

// restoreShared resumes, checks the state, and goes on with then.
func restoreShared(s *site, ranks int, then func(*mpi.Comm, *ckpt.Checkpointer, *sharedState) error) error {
	return s.open(ranks, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		got := new(sharedState)
		if err := got.restore(world, cp); err != nil {
			return err
		}
		if want := sharedOf(world, got.Step); !reflect.DeepEqual(got, want) {
			s.Errorf("rank %d of %d got %+v, want %+v", world.Rank(), ranks, got, want)
		}
		return then(world, cp, got)
	})
}

func writeSharedFixture(s *site) {
	wantError(s, s.open(fixtureRanks, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		return cmp.Or(sharedOf(world, 42).restore(world, cp), stop(cp))
	}), ckpt.ErrStopped)
}

func TestSharedValuesOfVersion2RestoreOnAnyRanks(t *testing.T) {
	for ranks := 1; ranks <= 9; ranks++ {
		must(t, restoreShared(copyOf(t, "v2-shared"), ranks, func(_ *mpi.Comm, _ *ckpt.Checkpointer, got *sharedState) error {
			if got.Step != 42 {
				return fmt.Errorf("the step is %d", got.Step)
			}
			return nil
		}))
	}
}

// A job that resumes on another count and saves twice has its k-th file operation fail, alone
// or with all that follow. A job of a third count must lose nothing that was reported durable.
func TestFailEveryFileOperationOfAResizedJob(t *testing.T) {
	s, disk := forge(t, fixtureFiles(t, "v2-shared"))
	for _, crash := range []bool{false, true} {
		for k := 1; ; k++ {
			var mu sync.Mutex
			durable, mem, fault := 42, disk.AfterKill(), &storetest.Fault{At: k, Crash: crash}
			s.options = []ckpt.Option{ckpt.FS(storetest.Hook(mem, fault.Before)), ckpt.Keep(1)}
			failure := restoreShared(s, 2, func(world *mpi.Comm, cp *ckpt.Checkpointer, state *sharedState) error {
				for step := 43; step <= 44; step++ {
					if *state = *sharedOf(world, step); cp.Save() == nil {
						mu.Lock()
						durable = max(durable, step)
						mu.Unlock()
					}
				}
				return ckpt.ErrStopped
			})
			if !fault.Fired() {
				if wantError(t, failure, ckpt.ErrStopped); k < 100 || durable != 44 {
					t.Errorf("the job made %d file operations, and saved step %d", k, durable)
				}
				break
			}
			after := mem.AfterKill()
			if crash {
				after = mem.AfterPowerCut(rand.New(rand.NewPCG(1, uint64(k))))
			}
			s.options = []ckpt.Option{ckpt.FS(after)}
			must(t, restoreShared(s, 4, func(_ *mpi.Comm, _ *ckpt.Checkpointer, got *sharedState) error {
				if got.Step < durable {
					return fmt.Errorf("after operation %d (crash: %v) the job is at step %d, but %d was durable", k, crash, got.Step, durable)
				}
				return nil
			}))
		}
	}
}

// FuzzResize replaces one section of the shared fixture, under right checksums. Restore
// must succeed or refuse on every rank, on any count, and in little memory.
func FuzzResize(f *testing.F) {
	files := fixtureFiles(f, "v2-shared")
	for rank, sections := range files {
		for i, s := range sections {
			add := func(count uint64, data []byte) {
				f.Add(uint8(rank), uint8(i), uint8(rank+i), uint8(s.Kind), uint8(s.Scope), s.Shape, count, data)
			}
			add(s.Count, s.Data)
			add(1<<40, s.Data)
			add(s.Count, s.Data[:len(s.Data)/2])
			add(s.Count, []byte{2, 4, 7, 0, 1, 0xff, 0xff, 0xff, 0xff, 0x7f, 1})
			add(s.Count, []byte{1, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f})
		}
	}
	f.Fuzz(func(t *testing.T, rank, index, ranks, kind, scope uint8, shape, count uint64, data []byte) {
		forged := files
		sections := slices.Clone(files[rank%fixtureRanks])
		victim := &sections[int(index)%len(sections)]
		victim.Kind, victim.Scope, victim.Shape, victim.Count, victim.Data = store.Kind(kind-1)%store.Selection+1, store.Scope(scope%4), shape, count, data
		forged[rank%fixtureRanks] = sections

		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		refused := make([]bool, 1+ranks%4)
		s, _ := forge(t, forged)
		must(t, s.open(len(refused), func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
			state := new(sharedState)
			cp.OnResize(func(old *ckpt.Saved) error { return old.Read(0, "grid", new([]fixtureCell)) })
			refused[world.Rank()] = state.restore(world, cp) != nil
			return nil
		}))
		if slices.Contains(refused, !refused[0]) {
			t.Errorf("only some ranks refused: %v", refused)
		}
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 32<<20+1000*uint64(len(data)) {
			t.Errorf("the job allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
		}
	})
}
