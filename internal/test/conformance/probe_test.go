package conformance

import (
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/internal/tools/hang"
	"github.com/shmrun/shmrun/mpi"
)

// sendTwo starts synchronous sends of message 0 with tag 4 and 1 with tag 5, and
// returns the caller's requests and a null one.
func (s *scene) sendTwo() []mpi.Request {
	var rs []mpi.Request
	if s.sends() {
		if s.recvFirst {
			stayAwayUntil(s, s)
		}
		rs = list(mpi.Issend(s.comm, payload(0, s.size), receiver, 4), mpi.Issend(s.comm, payload(1, s.size), receiver, 5))
	}
	if !s.recvFirst {
		s.meet()
	} else if !s.sends() {
		raise(s, s)
	}
	return append(rs, mpi.Request{})
}

func TestProbeReportsWhatRecvWouldGetAndConsumesNothing(t *testing.T) {
	eachScene(t, func(s *scene) {
		rs := s.sendTwo()
		if !s.sends() {
			for _, want := range []struct{ ask, tag int }{{5, 5}, {mpi.AnyTag, 4}, {5, 5}, {4, 4}} {
				status, err := mpi.Probe[byte](s.comm, mpi.AnySource, want.ask)
				check(s, err)
				wantStatus(s, status, sender, want.tag, s.size)
				status, found, err := mpi.Iprobe[byte](s.comm, sender, want.ask)
				check(s, err)
				wantSame(s, "found", found, true)
				wantStatus(s, status, sender, want.tag, s.size)
			}
		}
		if s.wantPending(rs[0]); !s.sends() {
			s.recv(0, mpi.AnyTag)
			s.recv(1, mpi.AnyTag)
		}
		check(s, mpi.WaitAll(rs...))
	})
}

func TestMprobeHidesItsMessageFromEveryOtherCall(t *testing.T) {
	eachScene(t, func(s *scene) {
		rs := s.sendTwo()
		if s.sends() {
			s.wantPending(rs[0])
			check(s, mpi.WaitAll(rs...))
			return
		}
		first, status, err := mpi.Mprobe[byte](s.comm, mpi.AnySource, mpi.AnyTag)
		check(s, err)
		wantStatus(s, status, sender, 4, s.size)
		status, err = mpi.Probe[byte](s.comm, mpi.AnySource, mpi.AnyTag)
		check(s, err)
		wantStatus(s, status, sender, 5, s.size)
		if again, _, err := mpi.Improbe[byte](s.comm, sender, 4); again != nil || err != nil {
			s.Fatalf("the message was claimed twice, or %v", err)
		}
		second, _, err := mpi.Improbe[byte](s.comm, sender, 5)
		check(s, err)
		other := mpi.Irecv(s.comm, blank(s.size), mpi.AnySource, mpi.AnyTag)
		s.wantPending(other)

		bufs := s.buffers(2)
		wantError(s, errorOf(mpi.Mrecv(s.aside, bufs[0], first)), mpi.ErrArgument, "Mrecv")
		wantStatus(s, waitOK(s, mpi.Imrecv(s.comm, bufs[1], second)), sender, 5, s.size)
		check(s, errorOf(mpi.Mrecv(s.comm, bufs[0], first)))
		wantError(s, errorOf(mpi.Mrecv(s.comm, bufs[0], first)), mpi.ErrArgument, "already")
		wantPayload(s, bufs[0], 0)
		wantPayload(s, bufs[1], 1)
		other.Cancel()
		wantError(s, errorOf(other.Wait()), mpi.ErrCanceled)
	})
}

func TestAMessageProbedAsTheWrongTypeIsNotLost(t *testing.T) {
	run(t, 1, func(t testing.TB, world *mpi.Comm) {
		check(t, mpi.Bsend(world, []float64{1.5}, 0, 2))
		wantError(t, errorOf(mpi.Probe[int32](world, 0, 2)), mpi.ErrType, "Probe", "int32")
		claimed, _, err := mpi.Mprobe[int32](world, 0, 2)
		wantError(t, err, mpi.ErrType, "Mprobe")
		wantError(t, errorOf(mpi.Mrecv(world, []string{""}, claimed)), mpi.ErrType, "string")
		buf := []float64{0}
		check(t, errorOf(mpi.Mrecv(world, buf, claimed)))
		wantSame(t, "the message", buf[0], 1.5)
	})
}

func TestOneMessageEndsEveryProbeThatWaitsForIt(t *testing.T) {
	needs(t, sharedMemory)
	run(t, 1, func(t testing.TB, world *mpi.Comm) {
		var probes sync.WaitGroup
		for _, p := range recvPatterns {
			probes.Go(func() {
				status, err := mpi.Probe[byte](world, p.source, p.tag)
				check(t, err)
				wantStatus(t, status, sender, 5, 0)
			})
		}
		for j := (*core.Comm)(world).Owner().Job(); strings.Count(hang.Describe(j), "in Probe") < len(recvPatterns); runtime.Gosched() {
			check(t, t.Context().Err())
		}
		check(t, mpi.Bsend[byte](world, nil, sender, 5))
		probes.Wait()
		check(t, errorOf(mpi.Recv[byte](world, nil, sender, 5)))
	})
}
