package coll_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/test/colltest"
	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func wantError(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got error %v, want %v", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("error %q does not mention %q", err, word)
		}
	}
}

func signal(t testing.TB, c *mpi.Comm, to int) { check(t, mpi.Send[byte](c, nil, to, 0)) }

func await(t testing.TB, c *mpi.Comm, from int) {
	_, err := mpi.Recv[byte](c, nil, from, 0)
	check(t, err)
}

// awaitFinish returns when a rank that sends nothing has finished.
func awaitFinish(t testing.TB, c *mpi.Comm, rank int) {
	_, err := mpi.Recv[byte](c, nil, rank, 0)
	wantError(t, err, mpi.ErrPeerDone)
}

// Two roots wait for nobody, and their lengths leave them at different steps.
func TestADisagreementThatNobodySawIsSeenNextTime(t *testing.T) {
	for _, next := range []colltest.Case{
		{Kind: call.Bcast, Count: 100},
		{Kind: call.Bcast, Count: 1},
		{Kind: call.Barrier},
		{Kind: call.Barrier, Nonblocking: true},
	} {
		mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
			rank := world.Rank()
			check(t, mpi.Bcast(world, make([]byte, 1+256*rank), rank))
			if err := next.Run(world); rank == 0 {
				await(t, world, 1) // and so never publishes the step that rank 1 is at
			} else if signal(t, world, 0); !errors.Is(err, mpi.ErrBroken) {
				wantError(t, err, mpi.ErrMismatch)
			}
		}, mpitest.Tune("chunk=256"))
	}
}

func TestAWaiterComparesTheStepsThatItDoesNotRead(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 0 {
			check(t, mpi.Bcast(world, []int{1}, 0))
			await(t, world, 1)
			return
		}
		wantError(t, mpi.Barrier(world), mpi.ErrMismatch, "Barrier", "Bcast")
		signal(t, world, 0)
	}, mpitest.Tune("barrier=leader"))
}

func TestTwoRootsOfALongScatterv(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		_, err := mpi.Scatterv(world, make([]byte, 2<<20), []int{1 << 20, 1 << 20}, nil, world.Rank())
		if !errors.Is(err, mpi.ErrBroken) {
			wantError(t, err, mpi.ErrMismatch, "root 0", "root 1")
		}
	})
}

func TestARankMayFinishWhileOthersAreBehind(t *testing.T) {
	for _, setting := range []string{"", "heap=0"} {
		mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
			dup, err := world.Dup()
			check(t, err)
			rank, hasArea := world.Rank(), setting == ""
			if rank != 0 && hasArea {
				awaitFinish(t, world, rank-1)
			}
			for seed := range uint64(coll.Slots - 3) {
				check(t, colltest.Case{Kind: call.Bcast, Count: 2, Seed: seed}.Run(dup))
			}
			for range 2 {
				wantError(t, mpi.Bcast(dup, []int{0}, -1), mpi.ErrArgument)
			}
			check(t, dup.Free())
		}, mpitest.Tune(setting))
	}
}

// The root waits for room, whose readers are slower than it and than each other.
func TestAWriterNeverOvertakesItsReaders(t *testing.T) {
	mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
		for seed := range uint64(40 * coll.Slots) {
			kind := [...]call.Kind{call.Bcast, call.Gather, call.Scatter, call.Scan}[seed/(5*coll.Slots)%4]
			check(t, colltest.Case{Kind: kind, Count: int(seed * 7 % 40), Seed: seed}.Run(world))
		}
	}, mpitest.Tune(small+",jitter=2"))
}

func TestAContextWhoseCauseIsErrBroken(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 1 {
			wantError(t, mpi.Barrier(world), mpi.ErrBroken, "rank 0")
			signal(t, world, 0)
			return
		}
		ctx, cancel := context.WithCancelCause(t.Context())
		cancel(mpi.ErrBroken)
		wantError(t, mpi.Barrier(world.WithContext(ctx)), mpi.ErrCanceled)
		await(t, world, 1)
	})
}

func TestALongQueueOfCollectivesFailsTogether(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 1 {
			await(t, world, 0)
			return
		}
		ctx, cancel := context.WithCancel(t.Context())
		c, requests := world.WithContext(ctx), make([]mpi.Request, 5000)
		for i := range requests {
			requests[i] = mpi.Ibarrier(c)
		}
		cancel()
		for _, r := range requests {
			_, err := r.Wait()
			wantError(t, err, context.Canceled)
		}
		signal(t, world, 1)
	})
}

func TestAPanicInTheOperationIsAnError(t *testing.T) {
	for _, name := range coll.Algorithms(call.Allreduce) {
		mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
			buf := make([]int, 1000)
			err := mpi.AllreduceFunc(world, buf, buf, func(a, b int) int {
				if world.Rank() == 0 {
					panic("ouch")
				}
				return a + b
			})
			clear(buf) // for the race detector: nobody touches it now
			if world.Rank() != 0 {
				wantError(t, err, mpi.ErrBroken)
			} else if err == nil || !strings.Contains(err.Error(), "panic: ouch") {
				t.Errorf("%s: got %v, want the panic", name, err)
			}
			wantError(t, mpi.Barrier(world), mpi.ErrBroken)
		}, mpitest.Tune("chunk=256,allreduce="+name))
	}
}

// While rank 0 is at work in everyone's buffers, a call queued behind it loses
// its context. Rank 1 must not get its buffer back early.
func TestACommittedCollectiveRunsToItsEnd(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		var queued mpi.Request
		interfere := sync.OnceFunc(func() {
			ctx, cancel := context.WithCancel(t.Context())
			queued = mpi.Ibarrier(world.WithContext(ctx))
			cancel()
			for range 100 {
				check(t, mpi.Ssend[byte](world, nil, 1, 0))
			}
		})
		var helper sync.WaitGroup
		if world.Rank() == 1 {
			helper.Go(func() {
				for range 100 {
					await(t, world, 0)
				}
			})
		}
		buf := []int{1, 1}
		check(t, mpi.AllreduceFunc(world, buf, buf, func(a, b int) int {
			if world.Rank() == 0 {
				interfere()
			}
			return a + b
		}))
		if buf[0] != 2 || buf[1] != 2 {
			t.Errorf("got %v", buf)
		}
		if helper.Wait(); world.Rank() == 0 {
			_, err := queued.Wait()
			wantError(t, err, mpi.ErrCanceled)
		}
	}, mpitest.Tune("allreduce=direct"))
}

func TestFreeWaitsForWhatHasBegun(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		for round := range uint64(50) {
			dup, err := world.Dup()
			check(t, err)
			var finishes []func() error
			for _, kind := range allKinds() {
				finishes = append(finishes, colltest.Case{Kind: kind, Count: 60, Nonblocking: true, Seed: round}.Start(dup, datatype.Aligned))
			}
			check(t, dup.Free())
			for _, finish := range finishes {
				check(t, finish())
			}
		}
	}, mpitest.Processes(), mpitest.Tune(small))
}

// Only the rank that refuses compares with the other, and its call has already returned.
func TestADisagreementThatARefusalSawIsReported(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 0 {
			check(t, mpi.Bcast(world, []int{1}, 0))
			return
		}
		wantError(t, mpi.Bcast(world, []int{0}, 2), mpi.ErrArgument)
		err := mpi.Barrier(world)
		wantError(t, err, mpi.ErrBroken)
		wantError(t, err, mpi.ErrMismatch, "refused", "Bcast")
	})
}

// The context ends wherever the ranks have got to: in the opening barrier, or among the
// messages.
func TestAFailedPointToPointCollectiveGivesItsBuffersBack(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		send, recv := make([]byte, 3<<10), make([]byte, 3<<10)
		for range 40 {
			dup, err := world.Dup()
			check(t, err)
			ctx, cancel := context.WithCancel(t.Context())
			want := mpi.ErrBroken
			if world.Rank() == 0 {
				want = mpi.ErrCanceled
				go cancel()
			}
			for err == nil {
				err = mpi.Alltoall(dup.WithContext(ctx), send, recv)
				clear(send) // for the race detector: nobody touches them now
				clear(recv)
			}
			cancel()
			wantError(t, err, want)
			check(t, dup.Free())
			check(t, mpi.Barrier(world)) // so that nobody's failure is that a member has finished
		}
	}, mpitest.Tune(small+",jitter=2,alltoall=offer"))
}
