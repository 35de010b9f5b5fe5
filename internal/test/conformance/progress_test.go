package conformance

import (
	"maps"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

func TestSsendCompletesOnlyOnceItsReceiveIsPosted(t *testing.T) {
	eachSize(t, func(s *scene) {
		for _, size := range []int{0, s.size} {
			var r mpi.Request
			if s.sends() {
				r = mpi.Issend(s.comm, payload(0, size), receiver, 0)
			}
			if s.wantPending(r); !s.sends() {
				r = mpi.Irecv(s.comm, blank(size), sender, 0)
			}
			waitOK(s, r)
		}
	})
}

func TestSsendCompletesWhileTheReceiverIsAway(t *testing.T) {
	eachScene(t, func(s *scene) {
		buf := blank(s.size)
		rs := s.start(func() []mpi.Request {
			return list(mpi.Issend(s.comm, payload(0, s.size), receiver, 0))
		}, func() []mpi.Request { return list(mpi.Irecv(s.comm, buf, sender, 0)) })
		if s.sends() {
			waitOK(s, rs[0])
			raise(s, s)
			return
		}
		stayAwayUntil(s, s)
		waitOK(s, rs[0])
		wantPayload(s, buf, 0)
	})
}

func TestTheReceiverFinishesWhileTheSenderIsAway(t *testing.T) {
	eachScene(t, func(s *scene) {
		for _, how := range slices.Sorted(maps.Keys(waits)) {
			bufs := s.buffers(6) // more than a ring holds
			rs := s.start(func() (rs []mpi.Request) {
				for id := range bufs {
					rs = append(rs, s.isend(id, 0))
				}
				return rs
			}, func() (rs []mpi.Request) {
				for _, buf := range bufs {
					rs = append(rs, mpi.Irecv(s.comm, buf, mpi.AnySource, 0))
				}
				return rs
			})
			if s.sends() {
				stayAwayUntil(s, s, how)
				check(s, mpi.WaitAll(rs...))
				continue
			}
			for id, r := range rs {
				check(s, waits[how](r))
				wantPayload(s, bufs[id], id)
			}
			raise(s, s, how)
		}
	})
}

func TestBothRanksCanWaitInASelect(t *testing.T) {
	eachScene(t, func(s *scene) {
		buf := blank(s.size)
		r := s.start(func() []mpi.Request { return list(mpi.Issend(s.comm, payload(0, s.size), receiver, 0)) },
			func() []mpi.Request { return list(mpi.Irecv(s.comm, buf, sender, 0)) })[0]
		<-r.Done()
		if !s.sends() {
			wantPayload(s, buf, 0)
		}
		_, done, err := r.Test()
		check(s, err)
		wantSame(s, "Test after Done", done, true)
	})
}

func TestBsendReturnsAtOnceAtAnySize(t *testing.T) {
	eachSize(t, func(s *scene) {
		const messages = 6
		if !s.sends() {
			stayAwayUntil(s, s)
			for id := range messages {
				s.recv(id, 0)
			}
			return
		}
		buf := make([]byte, s.size)
		for id := 0; id < messages; id += 2 {
			check(s, mpi.Bsend(s.comm, writePayload(buf, id), receiver, 0))
			waitOK(s, mpi.Ibsend(s.comm, writePayload(buf, id+1), receiver, 0))
		}
		clear(buf)
		raise(s, s)
	})
}

func TestRsendActsAsSend(t *testing.T) {
	eachSize(t, func(s *scene) {
		if s.sends() {
			check(s, mpi.Rsend(s.comm, payload(0, s.size), receiver, 0))
			waitOK(s, mpi.Irsend(s.comm, payload(1, s.size), receiver, 0))
		} else {
			s.recv(0, 0)
			s.recv(1, 0)
		}
	})
}

func TestEveryWaitAndLoopOfTestsAdvancesOtherOperations(t *testing.T) {
	loops := []func(c *mpi.Comm) error{
		func(c *mpi.Comm) error { return errorOf(mpi.Recv[byte](c, nil, sender, 1)) },
		func(c *mpi.Comm) error { return waits["Test"](mpi.Irecv[byte](c, nil, sender, 1)) },
		func(c *mpi.Comm) error {
			for {
				if _, found, err := mpi.Iprobe[byte](c, sender, 1); found || err != nil {
					return errorOf(mpi.Recv[byte](c, nil, sender, 1))
				}
			}
		},
	}
	eachSize(t, func(s *scene) {
		for id, loop := range loops {
			buf := blank(s.size)
			if s.sends() {
				check(s, mpi.Ssend(s.comm, payload(id, s.size), receiver, 0))
				check(s, errorOf(mpi.Recv(s.comm, buf, receiver, 0)))
				check(s, mpi.Send[byte](s.comm, nil, receiver, 1))
			} else {
				in, out := mpi.Irecv(s.comm, buf, sender, 0), mpi.Issend(s.comm, payload(id, s.size), sender, 0)
				check(s, loop(s.comm))
				check(s, mpi.WaitAll(in, out))
			}
			wantPayload(s, buf, id)
		}
	})
}

func TestOverwritingTheBufferAfterASendChangesNothing(t *testing.T) {
	eachScene(t, func(s *scene) {
		buf := payload(s.comm.Rank(), s.size)
		r := s.start(func() []mpi.Request { return list(mpi.Isend(s.comm, buf, receiver, 0)) },
			func() []mpi.Request { return list(mpi.Irecv(s.comm, buf, sender, 0)) })[0]
		if s.sends() {
			waitOK(s, r)
			clear(buf)
		}
		if s.meet(); !s.sends() {
			waitOK(s, r)
			wantPayload(s, buf, sender)
		}
	})
}
