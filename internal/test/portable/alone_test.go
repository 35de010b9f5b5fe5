package portable

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

func check(t testing.TB, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func TestAWorldOfOneHasMemoryAndFiles(t *testing.T) {
	want := []int32{1, 2, 3}
	mpi.Main(func(world *mpi.Comm) error {
		shared, err := mpi.Share(world, len(want), 0, func(buf []int32) error { copy(buf, want); return nil })
		check(t, err)
		got, err := mpi.Alloc[int32](world, len(want))
		check(t, err)
		file, err := mpi.OpenFile(world, filepath.Join(t.TempDir(), "data"), os.O_RDWR|os.O_CREATE, 0o600)
		check(t, err)
		_, err = mpi.WriteOrdered(file, shared, 0)
		check(t, err)
		if _, err = mpi.ReadAt(file, got, 0); err != nil || !slices.Equal(got, want) {
			t.Errorf("read %v, %v; want %v", got, err, want)
		}
		return errors.Join(file.Close(), mpi.Free(world, got))
	})
}

// The job that stops is a goroutine, because Main would exit the process.
func TestAWorldOfOneResumesAndSaves(t *testing.T) {
	dir := t.TempDir()
	var runs int
	program := func(world *mpi.Comm) error {
		cp, err := ckpt.Open(world, ckpt.Dir(dir))
		if err != nil {
			return err
		}
		runs = 0
		cp.Register("runs", &runs)
		restored, err := cp.Restore()
		if runs++; err != nil || restored {
			return errors.Join(err, cp.Save())
		}
		return errors.Join(cp.Request(true), cp.Point())
	}
	if err := mpi.Run(1, program); !errors.Is(err, ckpt.ErrStopped) {
		t.Fatalf("the first run gave %v, want %v", err, ckpt.ErrStopped)
	}
	if mpi.Main(program); runs != 2 {
		t.Errorf("the state counts %d runs, want 2", runs)
	}
}
