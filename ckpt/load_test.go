package ckpt_test

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

func wantRead[T any](t *testing.T, old *ckpt.Saved, rank int, name string, want T) {
	t.Helper()
	var got T
	if err := old.Read(rank, name, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("rank %d's %s is %v and %v, want %v", rank, name, got, err, want)
	}
}

func TestLoadReadsEveryKindOfValue(t *testing.T) {
	s := copyOf(t, "v2-shared")
	var old *ckpt.Saved
	s.unchanged(func() {
		var err error
		old, err = ckpt.Load(s.dir)
		must(t, err)
	})
	if runtime.GOOS == "linux" {
		must(t, os.RemoveAll(s.dir)) // as a running job would, in the end
	}
	if names := old.Names(2); old.Ranks() != 3 || !slices.Equal(names, []string{"cells", "grid", "own", "size", "step", "weights", "words"}) {
		t.Errorf("it has %d ranks, and the names %q", old.Ranks(), names)
	}
	var grid []fixtureCell
	for i := range int16(28) {
		grid = append(grid, fixtureCell{i, 42})
	}
	wantRead(t, old, 1, "grid", grid)
	wantRead(t, old, 2, "size", 512)
	wantRead(t, old, 2, "step", 42)
	wantRead(t, old, 1, "weights", []float32{1.5, 42})
	wantRead(t, old, 2, "cells", []fixtureCell{{42, 4}})
	wantRead(t, old, 1, "words", []string{"ww", "www"})

	wantError(t, old.Read(3, "step", new(int)), mpi.ErrArgument, "no rank 3")
	wantError(t, old.Read(-1, "step", new(int)), mpi.ErrArgument, "no rank -1")
	wantError(t, old.Read(0, "stop", new(int)), mpi.ErrArgument, `no value "stop"`)
	wantError(t, old.Read(0, "step", 1), mpi.ErrArgument, "want a pointer")
	wantError(t, old.Read(0, "grid", new([]float64)), mpi.ErrType, `"grid" was saved as`)
	if names := slices.Concat(old.Names(3), old.Names(-1)); names != nil {
		t.Errorf("ranks that it lacks have the names %q", names)
	}
	must(t, errors.Join(old.Close(), old.Close(), (*ckpt.Saved)(nil).Close()))
	wantError(t, old.Read(0, "step", new(int)), mpi.ErrArgument, "not open")
}

func TestLoadReadsVersion1(t *testing.T) {
	old, err := ckpt.Load("testdata/v1")
	must(t, err)
	wantRead(t, old, 2, "Record", fixtureOf(2).Record)
	wantRead(t, old, 1, "Cells", fixtureOf(1).Cells)
	wantRead(t, old, 0, "None", []byte(nil))
	must(t, old.Close())
}

func TestLoadFindsTheNewestWholeCheckpointOfAFinishedJob(t *testing.T) {
	s := newSite(t)
	_, err := ckpt.Load(s.dir)
	wantError(t, err, fs.ErrNotExist)
	_, err = ckpt.Load(t.TempDir())
	wantError(t, err, nil, "there is no checkpoint in")

	must(t, s.open(2, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		step := 0
		cp.Register("step", &step)
		_, err := cp.Restore()
		for step = 1; step <= 2; step++ {
			err = cmp.Or(err, cp.Save())
		}
		return err
	}))
	for step, generation := range slices.Backward([]string{"gen-00000001", "gen-00000002"}) {
		old, err := ckpt.Load(s.dir)
		must(t, err)
		wantRead(t, old, 0, "step", step+1)
		must(t, cmp.Or(old.Close(), damages["flipped"](filepath.Join(s.dir, generation, "rank-1.shmrun"))))
	}
	_, err = ckpt.Load(s.dir)
	wantError(t, err, nil, "is whole")
}
