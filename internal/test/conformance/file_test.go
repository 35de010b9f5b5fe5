package conformance

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func createShared(t testing.TB, world *mpi.Comm, name string) (*mpi.File, string) {
	t.Helper()
	path := filepath.Join(mpitest.SharedDir(t), name)
	f, err := mpi.OpenFile(world, path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	check(t, err)
	return f, path
}

func TestFileOrderedWritesFollowEachOther(t *testing.T) {
	run(t, 4, func(t testing.TB, world *mpi.Comm) {
		f, path := createShared(t, world, "ordered")
		end, want := int64(3), []byte{0, 0, 0}
		for round := range 2 {
			var err error
			end, err = mpi.WriteOrdered(f, slices.Repeat([]uint16{uint16(10*round + world.Rank())}, world.Rank()), end)
			check(t, err)
			for rank := range world.Size() {
				for range rank {
					want = binary.NativeEndian.AppendUint16(want, uint16(10*round+rank))
				}
			}
			size, err := f.Size()
			if check(t, err); end != int64(len(want)) || size < end {
				t.Fatalf("round %d ended at %d in a file of %d bytes, want %d", round, end, size, len(want))
			}
		}
		check(t, f.Sync())
		check(t, f.Close())
		got, err := os.ReadFile(path)
		if check(t, err); !slices.Equal(got, want) {
			t.Errorf("the file holds %v, want %v", got, want)
		}
	})
}

func TestFileRequestsMixWithMessages(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		const each = 500
		f, _ := createShared(t, world, "mixed")
		me, n := world.Rank(), world.Size()
		token := []int{-1}
		rs := []mpi.Request{mpi.Irecv(world, token, (me+n-1)%n, 0), mpi.Isend(world, []int{me}, (me+1)%n, 0)}
		for i := me; i < each*n; i += n {
			rs = append(rs, mpi.IwriteAt(f, []float64{float64(i)}, int64(8*i)))
		}
		check(t, mpi.WaitAll(rs...))
		got := make([]float64, each*n)
		check(t, mpi.Barrier(world))
		status, err := mpi.IreadAt(f, got, 0).Wait()
		if check(t, err); status.Count != len(got) || token[0] != (me+n-1)%n {
			t.Fatalf("read %d elements and received %d", status.Count, token[0])
		}
		for i, v := range got {
			if v != float64(i) {
				t.Fatalf("element %d is %v", i, v)
			}
		}
		check(t, f.Close())
	})
}

func TestFileEndsAreReported(t *testing.T) {
	run(t, 1, func(t testing.TB, world *mpi.Comm) {
		f, _ := createShared(t, world, "short")
		check(t, mpi.WriteAt(f, []int32{1, 2, 3}, 0))
		if n, err := mpi.ReadAt(f, make([]int32, 5), 4); n != 2 || err != io.EOF { //nolint:errorlint // it must not be wrapped
			t.Errorf("reading past the end gave %d, %v", n, err)
		}
		n, err := mpi.ReadAt(f, make([]int64, 2), 0)
		if wantError(t, err, io.ErrUnexpectedEOF, "ReadAt", "4 bytes into"); n != 1 {
			t.Errorf("read %d whole elements, want 1", n)
		}
		check(t, f.Close())
	})
}

func TestFileFailuresReachEveryRank(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		dir := mpitest.SharedDir(t)
		_, err := mpi.OpenFile(world, filepath.Join(dir, "absent"), os.O_RDONLY, 0)
		wantError(t, err, fs.ErrNotExist, "OpenFile", "absent")
		_, err = mpi.OpenFile(world, filepath.Join(dir, strconv.Itoa(world.Rank())), os.O_CREATE, 0o600)
		wantError(t, err, mpi.ErrMismatch, "OpenFile")
		_, err = mpi.OpenFile(world, filepath.Join(dir, "log"), os.O_CREATE|os.O_APPEND, 0o600)
		wantError(t, err, mpi.ErrArgument, "O_APPEND")
		if made, _ := os.ReadDir(dir); len(made) != 0 {
			t.Errorf("refused calls made %v", made)
		}

		if _, err := os.Stat("/dev/full"); err != nil {
			t.Skip("the rest needs a device that is always full:", err)
		}
		full, err := mpi.OpenFile(world, "/dev/full", os.O_WRONLY, 0)
		check(t, err)
		_, err = mpi.WriteOrdered(full, make([]byte, world.Rank()/2), 0) // only rank 2 writes
		wantError(t, err, syscall.ENOSPC, "WriteOrdered", "rank 2")
		_, err = mpi.WriteOrdered(full, []byte{}, int64(world.Rank()))
		wantError(t, err, mpi.ErrMismatch, "offset")
		check(t, full.Close())
	})
}

func TestFileRefusesBadCalls(t *testing.T) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		f, path := createShared(t, world, "bad")
		wantError(t, mpi.WriteAt(f, []int{1}, -8), mpi.ErrArgument, "WriteAt", "-8")
		_, err := mpi.IreadAt(f, []string{""}, 0).Wait()
		wantError(t, err, mpi.ErrType, "IreadAt", "string")
		_, err = mpi.WriteOrdered(f, []int{1}, -1)
		wantError(t, err, mpi.ErrArgument, "WriteOrdered", "-1")
		check(t, f.Close())
		_, ordered := mpi.WriteOrdered(f, []int{1}, 0)
		_, size := f.Size()
		for _, err := range []error{f.Close(), f.Sync(), mpi.WriteAt(f, []int{1}, 0), ordered, size} {
			wantError(t, err, fs.ErrClosed, path)
		}

		ctx, cancel := context.WithCancel(context.Background())
		f, err = mpi.OpenFile(world.WithContext(ctx), path, os.O_RDWR, 0)
		check(t, err)
		check(t, mpi.Barrier(world))
		cancel()
		wantError(t, mpi.WriteAt(f, []int{1}, 0), context.Canceled)
		if info, err := os.Stat(path); err != nil || info.Size() != 0 {
			t.Errorf("refused calls left %v, %v", info, err)
		}
	})
}

func TestFileRequestsEndBeforeRunReturns(t *testing.T) {
	const writes = 200
	path, failure := filepath.Join(t.TempDir(), "left open"), errors.New("gave up")
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	err := mpi.RunContext(ctx, 1, func(world *mpi.Comm) error {
		f, err := mpi.OpenFile(world, path, os.O_WRONLY|os.O_CREATE, 0o600)
		for i := 0; i < writes && err == nil; i++ {
			mpi.IwriteAt(f, []byte{1}, int64(i))
		}
		return errors.Join(err, failure)
	})
	wantError(t, err, failure)
	got, err := os.ReadFile(path)
	if check(t, err); !slices.Equal(got, slices.Repeat([]byte{1}, writes)) {
		t.Errorf("the file holds %v", got)
	}
}

func TestFileClosesWhileAHookStartsAnotherRead(t *testing.T) {
	run(t, 1, func(t testing.TB, world *mpi.Comm) {
		for round := range 50 {
			f, _ := createShared(t, world, strconv.Itoa(round))
			check(t, mpi.WriteAt(f, make([]byte, 1<<20), 0))
			second := make(chan mpi.Request, 1)
			first := mpi.IreadAt(f, make([]byte, 1<<20), 0)
			first.OnComplete(func(mpi.Status, error) { second <- mpi.IreadAt(f, []byte{0}, 0) })
			check(t, f.Close())
			check(t, waited(first))
			if err := waited(<-second); err != nil {
				wantError(t, err, fs.ErrClosed)
			}
		}
	})
}

func TestFileArgumentErrorsReachEveryRank(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		f, _ := createShared(t, world, "typed")
		if world.Rank() == 1 {
			wantError(t, errorOf(mpi.WriteOrdered(f, []string{}, 0)), mpi.ErrType)
		} else {
			wantError(t, errorOf(mpi.WriteOrdered(f, []int{1}, 0)), mpi.ErrType, "rank 1", "string")
		}
		check(t, f.Close())
	})
}
