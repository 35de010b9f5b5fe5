//go:build mpi

package sysmpi_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"testing"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/internal/sysmpi/libmpi"
	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestAPingPongAllocatesNothing(t *testing.T) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		peer := 1 - world.Rank()
		for _, size := range []int{8, 64 << 10} {
			out, in := make([]byte, size), make([]byte, size)
			allocs := testing.AllocsPerRun(200, func() {
				r := mpi.Isend(world, out, peer, 0)
				_, err := mpi.Recv(world, in, peer, 0)
				check(t, err)
				check(t, mpi.WaitAll(r))
			})
			if allocs != 0 {
				t.Errorf("an exchange of %d bytes allocates %v times", size, allocs)
			}
		}
	})
}

func TestATagWorksOrIsUnsupported(t *testing.T) {
	run(t, 1, func(t testing.TB, world *mpi.Comm) {
		for bits := 15; bits <= 31; bits++ {
			tag, got := 1<<bits-1, []int{0}
			status, err := mpi.Sendrecv(world, []int{bits}, 0, tag, got, 0, tag)
			if bits > 28 && err != nil {
				wantError(t, err, errors.ErrUnsupported)
			} else if err != nil || status.Tag != tag || got[0] != bits {
				t.Errorf("with tag %d, got %v, %+v and %v", tag, got, status, err)
			}
		}
	})
}

func TestTheLibrarysErrorsBecomeOurs(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		pool := (*core.Comm)(world).Owner().Pool
		pool.Lock()
		defer pool.Unlock()
		comms, err := libmpi.Create(1, call.World(0, 1))
		check(t, err)
		event := comms[0].Send(0, nil, 5, 0, false)
		e, ok := errors.AsType[*libmpi.Error](event.Err())
		if !ok {
			t.Fatalf("a send to no rank gives %v", event.Err())
		}
		wantError(t, e.Kind, mpi.ErrArgument)
		check(t, comms[0].Free())
	}, mpitest.SystemMPI())
}

func TestANilDereferenceStillPanics(t *testing.T) {
	run(t, 1, func(t testing.TB, _ *mpi.Comm) {
		defer func() {
			if _, ok := recover().(runtime.Error); !ok {
				t.Error("there was no panic")
			}
		}()
		var nowhere *atomic.Int64
		nowhere.Inc()
	})
}

func TestRunningOutOfCommunicatorsIsAnError(t *testing.T) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		var (
			made []*mpi.Comm
			err  error
		)
		for err == nil && len(made) < 1100 { // more than MPICH has
			var c *mpi.Comm
			if c, err = world.Dup(); err == nil {
				made = append(made, c)
			}
		}
		if err != nil {
			wantError(t, err, errors.ErrUnsupported)
		}
		if len(made) < 1000 {
			t.Fatalf("only %d can be made: %v", len(made), err)
		}
		if last := made[len(made)-1]; err != nil { // one member's Free makes no room, and is no hang
			made = made[:len(made)-1]
			if world.Rank() == 0 {
				check(t, last.Free())
			}
			_, err = world.Dup()
			wantError(t, err, errors.ErrUnsupported)
			if world.Rank() == 1 {
				check(t, last.Free())
			}
			last, err = world.Dup()
			check(t, err)
			made = append(made, last)
		}
		for i := range 20 { // each Free makes room for the very next call
			check(t, made[i].Free())
			made[i], err = world.Dup()
			check(t, err)
		}
		for _, c := range made {
			check(t, mpi.Barrier(c))
			check(t, c.Free())
		}
		_, err = world.Dup()
		check(t, err)
	})
}

// kernelCalls counts the calls of our own reduction kernels that reduces leads to.
var kernelCalls atomic.Int64

func TestTheLibraryReducesWhereItMeansTheSame(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		oneHasContext := world
		if world.Rank() == 2 {
			oneHasContext = world.WithContext(t.Context())
		}
		for _, c := range []struct {
			name    string
			reduce  func() bool
			library bool
		}{
			{"a float sum", reduces(t, world, mpi.Sum, 7.0, 1, 2, 4), true},
			{"a sum that wraps", reduces(t, world, mpi.Sum, math.MinInt64+1, math.MaxInt64, 1, 1), true},
			{"a signed minimum", reduces[int32](t, world, mpi.Min, -1, 3, -1, 2), true},
			{"a narrow Xor", reduces[uint16](t, world, mpi.Xor, 0x0107, 0x0101, 2, 4), true},
			{"a narrow sum that wraps", reduces[uint8](t, world, mpi.Sum, 44, 100, 100, 100), false},
			{"an unsigned maximum", reduces[uint64](t, world, mpi.Max, 1<<63, 1, 1<<63, 2), false},
			{"a maximum with a NaN", reduces(t, world, mpi.Max, math.NaN(), 1, math.NaN(), 2), false},
			{"a sum that one rank may cancel", reduces(t, oneHasContext, mpi.Sum, 7, 1, 2, 4), false},
		} {
			kernelCalls.Store(0)
			if !c.reduce() {
				t.Errorf("%s is wrong", c.name)
			}
			if n := kernelCalls.Load(); world.Rank() == 0 && (n == 0) != c.library {
				t.Errorf("%s calls our kernels %d times", c.name, n)
			}
		}
	}, mpitest.SystemMPI())
}

// reduces returns a function that reports whether the ranks' operands, repeated so
// as to fill vector registers, reduce to want.
func reduces[T interface {
	mpi.Number
	cmp.Ordered
}](t testing.TB, c *mpi.Comm, op mpi.Op, want T, operands ...T) func() bool {
	return func() bool {
		buf := slices.Repeat([]T{operands[c.Rank()]}, 256)
		b := datatype.BufferOf(buf)
		check(t, (*core.Comm)(c).Do(&core.Collective{Name: "Allreduce", Kind: call.Allreduce, Op: kernel.Op(op), Send: b, Recv: b, Combine: func(dst, x, y []byte) {
			kernelCalls.Inc()
			kernel.Lookup(kernel.Op(op), b.Type.Kind)(dst, x, y)
		}}))
		return !slices.ContainsFunc(buf, func(got T) bool { return cmp.Compare(got, want) != 0 })
	}
}

// A quick member's failure must not take a slow one out of the collective before,
// which the library could then never finish on a third.
func TestAFailureSparesEarlierCollectives(t *testing.T) {
	const ranks = 4
	run(t, ranks, func(t testing.TB, world *mpi.Comm) {
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		for round := range 12 {
			c, err := world.Dup()
			check(t, err)
			root, buf := round%ranks, []int{c.Rank()}
			if check(t, mpi.Bcast(c, buf, root)); buf[0] != root {
				t.Errorf("got %v from rank %d", buf, root)
			}
			if c.Rank() == root {
				wantError(t, mpi.Bcast(c.WithContext(ended), buf, root), mpi.ErrCanceled)
			} else {
				wantError(t, mpi.Bcast(c, buf, root), mpi.ErrBroken)
			}
			check(t, c.Free())
		}
	})
}

func TestBuffersOutliveTheirLastReference(t *testing.T) {
	const messages, size = 16, 1 << 20
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 0 {
			for i := range byte(messages) {
				mpi.Isend(world, bytes.Repeat([]byte{i}, size), 1, 0).Free()
				runtime.GC()
			}
		}
		check(t, mpi.Barrier(world))
		for i := byte(0); i < messages && world.Rank() == 1; i++ {
			got, _, err := mpi.RecvSlice[byte](world, 0, 0)
			if check(t, err); bytes.Count(got, []byte{i}) != size {
				t.Errorf("message %d is damaged", i)
			}
		}
	})
}

func TestACorrectProgramPassesTheChecks(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		c, err := world.Dup()
		check(t, err)
		got := []int{-1}
		_, err = mpi.Sendrecv(c, []int{c.Rank()}, (c.Rank()+1)%3, 0, got, mpi.AnySource, 0)
		check(t, err)
		if check(t, mpi.Allreduce(c, got, got, mpi.Sum)); got[0] != 3 {
			t.Errorf("the ranks add up to %d", got[0])
		}
		check(t, c.Free())
	}, mpitest.SystemMPI(), mpitest.With(mpi.Check()))
}
