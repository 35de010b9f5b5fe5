package conformance

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

// A refuser checks that a call failed with an error that has the rank, the call's
// name and a word.
type refuser func(err, kind error, call, word string)

// refusals runs body with a message from rank 0 waiting on each rank, and checks
// that afterwards it is the only one.
func refusals(t *testing.T, body func(t testing.TB, world *mpi.Comm, refused refuser)) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 0 {
			check(t, errors.Join(mpi.Bsend(world, []int{42}, 0, 0), mpi.Bsend(world, []int{42}, 1, 0)))
		}
		check(t, errorOf(mpi.Probe[int](world, 0, 0)))
		body(t, world, func(err, kind error, call, word string) {
			t.Helper()
			wantError(t, err, kind, fmt.Sprintf("rank %d: %s: ", world.Rank(), call), word)
		})
		wantSlice(t, world, []int{42})
		(&scene{TB: t, comm: world, aside: duplicate(t, world)}).wantNoMessage()
	})
}

func TestABadRankOrTagIsRefusedAndLosesNothing(t *testing.T) {
	refusals(t, func(_ testing.TB, c *mpi.Comm, refused refuser) {
		for _, calls := range []map[string]pointCall{sendCalls([]int{1}), recvCalls([]int{1})} {
			for name, call := range calls {
				for _, rank := range []int{2, -5, mpi.Undefined, 1 << 32, math.MinInt} {
					refused(call(c, rank, 0), mpi.ErrArgument, name, fmt.Sprint("rank ", rank))
				}
				for _, tag := range []int{-2, 1 << 31, 1 << 32, math.MinInt} {
					refused(call(c, 0, tag), mpi.ErrArgument, name, fmt.Sprint("tag ", tag))
					refused(call(c, mpi.ProcNull, tag), mpi.ErrArgument, name, fmt.Sprint("tag ", tag))
				}
			}
		}
		for name, call := range sendCalls([]int{1}) {
			refused(call(c, mpi.AnySource, 0), mpi.ErrArgument, name, "AnySource")
			refused(call(c, 0, mpi.AnyTag), mpi.ErrArgument, name, "AnyTag")
		}
	})
}

func TestATypeThatCannotTravelIsRefusedAndLosesNothing(t *testing.T) {
	type result struct{ Err error }
	refusals(t, func(_ testing.TB, c *mpi.Comm, refused refuser) {
		for _, calls := range []map[string]pointCall{sendCalls([]result{{}}), recvCalls([]result{{}})} {
			for name, call := range calls {
				refused(call(c, 0, 0), mpi.ErrType, name, "Err")
			}
		}
		for _, calls := range []map[string]pointCall{sendCalls([]struct{}{{}}), recvCalls([]struct{}{{}})} {
			for name, call := range calls {
				if !strings.HasSuffix(name, "Value") {
					refused(call(c, 0, 0), mpi.ErrType, name, "struct {}")
				}
			}
		}
		refused(mpi.Send(c, []string{"x"}, 0, 0), mpi.ErrType, "Send", "SendValue")
		type node struct{ Next *node }
		loop := new(node)
		loop.Next = loop
		refused(mpi.SendValue(c, loop, 0, 0), mpi.ErrType, "SendValue", "node")
	})
}

func TestABadBufferOrViewIsRefusedAndLosesNothing(t *testing.T) {
	refusals(t, func(_ testing.TB, c *mpi.Comm, refused refuser) {
		buf := make([]int, 10)
		for _, v := range []mpi.View{
			mpi.Strided(1, 4, 1, 3), mpi.Strided(-1, 1, 1, 1), mpi.Strided(0, -1, 1, 1), mpi.Strided(0, 3, 1, math.MaxInt),
			mpi.Indexed([]int{10}), mpi.Indexed([]int{-1}), mpi.Subarray([]int{2, 5}, []int{1, 3}, []int{1, 3}),
			mpi.Subarray([]int{10}, nil, nil),
		} {
			refused(mpi.SendView(c, buf, v, 0, 0), mpi.ErrArgument, "SendView", "")
			refused(waited(mpi.IsendView(c, buf, v, 0, 0)), mpi.ErrArgument, "IsendView", "")
			refused(errorOf(mpi.RecvView(c, buf, v, 0, 0)), mpi.ErrArgument, "RecvView", "")
			refused(waited(mpi.IrecvView(c, buf, v, 0, 0)), mpi.ErrArgument, "IrecvView", "")
		}
		refused(errorOf(mpi.RecvView(c, buf, mpi.Indexed([]int{3, 3}), 0, 0)), mpi.ErrArgument, "RecvView", "3")
		refused(errorOf(mpi.Sendrecv(c, buf[:5], 0, 0, buf[4:], 0, 0)), mpi.ErrArgument, "Sendrecv", "overlap")
		refused(waited(mpi.Isendrecv(c, buf, 0, 0, buf, 0, 0)), mpi.ErrArgument, "Isendrecv", "overlap")
		refused(waited(mpi.IrecvSlice[int](c, nil, 0, 0)), mpi.ErrArgument, "IrecvSlice", "nil")
		refused(waited(mpi.IrecvValue[int](c, nil, 0, 0)), mpi.ErrArgument, "IrecvValue", "nil")
		refused(errorOf(mpi.Mrecv(c, buf, nil)), mpi.ErrArgument, "Mrecv", "nil")
		refused(errorOf(mpi.Mrecv(c, buf, new(mpi.Message))), mpi.ErrArgument, "Mrecv", "not claimed")
	})
}

func TestAFreedCommunicatorRefusesEveryCall(t *testing.T) {
	refusals(t, func(t testing.TB, world *mpi.Comm, refused refuser) {
		c := duplicate(t, world)
		alias, earlier := c.WithContext(t.Context()), mpi.SendInit(c, []int{1}, 0, 0)
		check(t, c.Free())
		for _, calls := range []map[string]pointCall{sendCalls([]int{1}), recvCalls([]int{1})} {
			for name, call := range calls {
				refused(call(c, 0, 0), mpi.ErrArgument, name, "freed")
				refused(call(alias, 0, 0), mpi.ErrArgument, name, "freed")
			}
		}
		refused(waited(earlier.Start()), mpi.ErrArgument, "Start", "freed")
		refused(mpi.Barrier(c), mpi.ErrArgument, "Barrier", "freed")
		refused(errorOf(c.Dup()), mpi.ErrArgument, "Dup", "freed")
		refused(errorOf(c.Split(0, 0)), mpi.ErrArgument, "Split", "freed")
		refused(c.Free(), mpi.ErrArgument, "Free", "freed")
		refused(world.Free(), mpi.ErrArgument, "Free", "world")
	})
}
