package conformance

import (
	"errors"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestAllocIsZeroedAndRunsOutCleanly(t *testing.T) {
	needs(t, sharedMemory)
	run(t, 1, func(t testing.TB, c *mpi.Comm) {
		for range 3 {
			buf, err := mpi.Alloc[int64](c, 5<<17)
			check(t, err)
			wantSame(t, "length and largest element", []int{len(buf), int(slices.Max(buf))}, []int{5 << 17, 0})
			buf[0], buf[len(buf)-1] = 1, 1
			wantError(t, errorOf(mpi.Alloc[byte](c, 5<<20)), mpi.ErrNoMemory, "Alloc", "5242880")
			check(t, mpi.Free(c, buf))
		}
	}, mpitest.Tune("heap=8M"))
}

func TestAllocAndFreeRefuseBadArguments(t *testing.T) {
	run(t, 1, func(t testing.TB, c *mpi.Comm) {
		wantError(t, errorOf(mpi.Alloc[int](c, -4)), mpi.ErrArgument, "Alloc", "-4")
		wantError(t, errorOf(mpi.Alloc[int](c, math.MaxInt)), mpi.ErrNoMemory, "Alloc")
		wantError(t, errorOf(mpi.Alloc[*int](c, 1)), mpi.ErrType, "Alloc", "*int")
		none, err := mpi.Alloc[int](c, 0)
		check(t, errors.Join(err, mpi.Free(c, none)))
		buf, err := mpi.Alloc[int](c, 4)
		check(t, err)
		wantError(t, mpi.Free(c, buf[1:]), mpi.ErrArgument, "Free")
		wantError(t, mpi.Free(c, make([]int, 4)), mpi.ErrArgument, "Free")
		check(t, mpi.Free(c, buf[:0]))
		wantError(t, mpi.Free(c, buf), mpi.ErrArgument, "freed")
	})
}

func TestFreeRefusesMemoryThatARequestHolds(t *testing.T) {
	run(t, 1, func(t testing.TB, world *mpi.Comm) {
		for name, start := range map[string]func(c *mpi.Comm, buf []int) mpi.Request{
			"Irecv":      func(c *mpi.Comm, buf []int) mpi.Request { return mpi.Irecv(c, buf[3:], 0, 0) },
			"Issend":     func(c *mpi.Comm, buf []int) mpi.Request { return mpi.Issend(c, buf, 0, 0) },
			"IrecvView":  func(c *mpi.Comm, buf []int) mpi.Request { return mpi.IrecvView(c, buf, mpi.Strided(0, 2, 1, 2), 0, 0) },
			"IrecvSlice": func(c *mpi.Comm, buf []int) mpi.Request { return mpi.IrecvSlice(c, &buf, 0, 0) },
		} {
			if name == "Issend" && !has(t, withdrawnSends) {
				continue
			}
			c, cancel := cancelable(world)
			buf, err := mpi.Alloc[int](c, 4)
			check(t, err)
			r := start(c, buf)
			if err := mpi.Free(c, buf); !errors.Is(err, mpi.ErrArgument) {
				t.Fatalf("Free during %s gives %v", name, err)
			}
			cancel()
			wantCanceled(t, waited(r))
			check(t, mpi.Free(c, buf))
		}
	})
}

func TestFreeAcceptsMemoryOnceItsFreedSendHasArrived(t *testing.T) {
	needs(t, sharedMemory)
	run(t, 2, func(t testing.TB, c *mpi.Comm) {
		for range 200 {
			buf, err := mpi.Alloc[byte](c, 128<<10)
			if check(t, err); c.Rank() == 0 {
				mpi.Isend(c, buf, 1, 0).Free()
			} else {
				check(t, errorOf(mpi.Recv(c, buf, 0, 0)))
			}
			check(t, errors.Join(mpi.Barrier(c), mpi.Free(c, buf)))
		}
	})
}

func TestShareGivesEveryRankRootsData(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		const size, root = 100_000, 1
		data, err := mpi.Share(world, size, root, func(buf []byte) error {
			wantSame(t, "the rank that fills", world.Rank(), root)
			writePayload(buf, 0)
			return nil
		})
		check(t, err)
		wantSame(t, "length", len(data), size)
		wantPayload(t, data, 0)
		if check(t, mpi.Barrier(world)); has(t, sharedMemory) {
			data[world.Rank()] = 7
			check(t, mpi.Barrier(world))
			wantSame(t, "the same pages", data[:3], []byte{7, 7, 7})
		}

		want := mpi.ErrCanceled
		if world.Rank() == root {
			want = io.EOF
		}
		wantError(t, errorOf(mpi.Share(world, size, root, func([]byte) error { return io.EOF })), want)
		nothing := func([]byte) error { return nil }
		wantError(t, errorOf(mpi.Share(world, -1, root, nothing)), mpi.ErrArgument, "Share", "-1")
		wantError(t, errorOf(mpi.Share(world, 1, 3, nothing)), mpi.ErrArgument, "Share", "3")
		check(t, errorOf(mpi.Share(world, 0, root, nothing)))
		if _, err := mpi.Share(world, 1+world.Rank(), root, nothing); world.Rank() != root {
			wantError(t, err, mpi.ErrMismatch, "Share")
		}
		check(t, mpi.Barrier(world))
	})
}
