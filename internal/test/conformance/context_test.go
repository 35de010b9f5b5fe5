package conformance

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
)

var errTooLate = errors.New("too late")

func wantCanceled(t testing.TB, err error) {
	t.Helper()
	wantError(t, err, mpi.ErrCanceled)
	wantError(t, err, context.Canceled)
	wantError(t, err, errTooLate)
}

// cancelable returns c with a context, and what ends it with errTooLate.
func cancelable(c *mpi.Comm) (*mpi.Comm, func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	return c.WithContext(ctx), func() { cancel(errTooLate) }
}

func TestAnEndedContextNeitherSendsNorConsumes(t *testing.T) {
	eachSize(t, func(s *scene) {
		c, cancel := cancelable(s.comm)
		cancel()
		other, buf := 1-c.Rank(), blank(s.size)
		waiting := mpi.Isend(s.comm, payload(0, s.size), other, 0)
		s.meet()
		for _, err := range []error{
			mpi.Send(c, buf, other, 0), mpi.Bsend(c, buf, other, 0), mpi.SendValue(c, "x", other, 0),
			errorOf(mpi.Isend(c, buf, other, 0).Wait()), errorOf(mpi.Recv(c, buf, other, 0)),
			errorOf(mpi.RecvInit(c, buf, other, 0).Start().Wait()), errorOf(mpi.Probe[byte](c, other, 0)),
			errorOf(mpi.Sendrecv(c, []byte{1}, other, 0, buf, other, 0)),
		} {
			wantCanceled(s, err)
		}
		wantBlank(s, buf)
		check(s, errorOf(mpi.Recv(c.WithContext(context.Background()), buf, other, 0)))
		wantPayload(s, buf, 0)
		waitOK(s, waiting)
	})
}

func TestAContextEndsWaitingReceivesAndProbes(t *testing.T) {
	run(t, 1, func(t testing.TB, world *mpi.Comm) {
		for name, call := range map[string]func(c *mpi.Comm) error{
			"Recv":       func(c *mpi.Comm) error { return errorOf(mpi.Recv[int](c, nil, 0, 0)) },
			"Irecv":      func(c *mpi.Comm) error { return waits["Done"](mpi.Irecv[int](c, nil, mpi.AnySource, 0)) },
			"IrecvValue": func(c *mpi.Comm) error { return waits["Test"](mpi.IrecvValue(c, new(int), 0, 0)) },
			"Probe":      func(c *mpi.Comm) error { return errorOf(mpi.Probe[int](c, 0, 0)) },
			"Mprobe":     func(c *mpi.Comm) error { _, _, err := mpi.Mprobe[int](c, 0, 0); return err },
		} {
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Millisecond)
			err := call(world.WithContext(ctx))
			cancel()
			wantError(t, err, mpi.ErrCanceled, name)
			wantError(t, err, context.DeadlineExceeded)
			check(t, mpi.Bsend(world, []int{1}, 0, 0))
			wantSlice(t, world, []int{1})
		}
	})
}

func TestAContextWithdrawsUnmatchedSendsThoughTheReceiverIsAway(t *testing.T) {
	needs(t, withdrawnSends)
	eachSize(t, func(s *scene) {
		const messages = 20 // more than a cramped ring holds
		if !s.sends() {
			stayAwayUntil(s, s)
			s.recv(0, mpi.AnyTag)
			s.recv(1, mpi.AnyTag)
			return
		}
		c, cancel := cancelable(s.comm)
		kept, buf := list(s.isend(0, 0)), blank(s.size)
		var doomed []mpi.Request
		for i := range messages {
			doomed = append(doomed, mpi.Issend(c, buf, i%2, 0))
		}
		kept = append(kept, s.isend(1, 0))
		cancel()
		for _, r := range doomed {
			wantCanceled(s, errorOf(r.Wait()))
		}
		raise(s, s)
		check(s, mpi.WaitAll(kept...))
	})
}

func TestAMatchedOperationOutlivesItsContext(t *testing.T) {
	eachSize(t, func(s *scene) {
		c, cancel := cancelable(s.comm)
		buf := payload(c.Rank(), s.size)
		if s.sends() {
			r := mpi.Issend(c, buf, receiver, 0)
			s.meet()
			cancel()
			s.wantPending(r)
			waitOK(s, r)
			return
		}
		claimed, _, err := mpi.Mprobe[byte](c, sender, 0)
		check(s, err)
		s.meet()
		cancel()
		s.wantPending(mpi.Request{})
		check(s, errorOf(mpi.Mrecv(c, buf, claimed)))
		wantPayload(s, buf, sender)
	})
}

func TestAContextEndingAtAnyStepDeliversAllOrNothing(t *testing.T) {
	needs(t, withdrawnSends)
	rounds := 60
	if long() {
		rounds = 3_000
	}
	eachSize(t, func(s *scene) {
		other := 1 - s.comm.Rank()
		for id := range rounds {
			c, cancel := cancelable(s.comm)
			buf := blank(s.size)
			if s.sends() {
				writePayload(buf, id)
			}
			s.meet()
			time.AfterFunc(rand.N(time.Microsecond<<rand.N(9)), cancel)
			var err error
			switch {
			case !s.sends():
				_, err = mpi.Recv(c, buf, sender, 0)
			case id%2 == 0:
				err = mpi.Send(c, buf, receiver, 0)
			default:
				err = mpi.Ssend(c, buf, receiver, 0)
			}
			if err != nil {
				wantCanceled(s, err)
			} else if !s.sends() {
				wantPayload(s, buf, id)
			}
			if err == nil || s.sends() {
				copy(buf, blank(s.size))
			}
			happened := []bool{err == nil}
			check(s, errorOf(mpi.SendrecvReplace(s.aside, happened, other, 1, other, 1)))
			if sent, received := happened[0], err == nil; !s.sends() && sent != received {
				if received || id%2 == 1 {
					s.Fatalf("round %d: sent %v, but received %v", id, sent, received)
				}
				s.recv(id, 0)
			}
			s.wantNoMessage()
			wantBlank(s, buf)
		}
	})
}

func TestAFailedSendrecvSaysWhichHalfHappened(t *testing.T) {
	needs(t, withdrawnSends)
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		large := make([]byte, thresholds(t, "").Eager+1)
		if world.Rank() == receiver {
			check(t, errorOf(mpi.Recv(world, large, sender, 1)))
			check(t, mpi.Ssend(world, large, sender, 2))
			check(t, mpi.Barrier(world))
			check(t, mpi.Barrier(world))
			return
		}
		var rs []mpi.Request
		c, cancel := cancelable(world)
		for _, tags := range [][2]int{{1, 9}, {9, 2}, {9, 9}} {
			rs = append(rs, mpi.Isendrecv(c, large, receiver, tags[0], blank(len(large)), receiver, tags[1]))
		}
		check(t, mpi.Barrier(world))
		cancel()
		for i, half := range []string{"the send completed", "the receive completed", "and so did the receive"} {
			wantError(t, errorOf(rs[i].Wait()), mpi.ErrCanceled, "Isendrecv", half)
		}
		check(t, mpi.Barrier(world))
	})
}

func TestNewCommunicatorsDoNotInheritTheContext(t *testing.T) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		c, cancel := cancelable(world)
		dup := duplicate(t, c)
		check(t, c.Context().Err())
		cancel()
		<-c.Context().Done()
		wantError(t, context.Cause(c.Context()), errTooLate)
		check(t, errors.Join(dup.Context().Err(), world.Context().Err(), mpi.Barrier(dup)))
	})
}
