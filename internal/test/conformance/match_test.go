package conformance

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

// recvPatterns are the four ways to ask for the sender's tag 5.
var recvPatterns = []struct{ source, tag int }{
	{sender, 5}, {mpi.AnySource, 5}, {sender, mpi.AnyTag}, {mpi.AnySource, mpi.AnyTag},
}

func TestMessagesArriveInTheOrderOfTheirStartingCalls(t *testing.T) {
	eachScene(t, func(s *scene) {
		sizes := []int{s.size, 1, s.size, 0, 1, s.size}
		for _, p := range recvPatterns {
			bufs := s.buffers(len(sizes))
			rs := s.start(func() (rs []mpi.Request) {
				for id, size := range sizes {
					rs = append(rs, mpi.Isend(s.comm, payload(id, size), receiver, 5))
				}
				return rs
			}, func() (rs []mpi.Request) {
				for _, buf := range bufs {
					rs = append(rs, mpi.Irecv(s.comm, buf, p.source, p.tag))
				}
				return rs
			})
			for id, r := range slices.Backward(rs) {
				if status := waitOK(s, r); !s.sends() {
					wantStatus(s, status, sender, 5, sizes[id])
					wantPayload(s, bufs[id][:sizes[id]], id)
				}
			}
		}
	})
}

func TestAMessageGoesToTheEarlierOfTwoReceives(t *testing.T) {
	eachScene(t, func(s *scene) {
		for _, first := range recvPatterns {
			for _, second := range recvPatterns {
				bufs := s.buffers(2)
				for id := range s.exchange(func() []mpi.Request {
					return list(s.isend(0, 5), s.isend(1, 5))
				}, func() []mpi.Request {
					return list(mpi.Irecv(s.comm, bufs[0], first.source, first.tag), mpi.Irecv(s.comm, bufs[1], second.source, second.tag))
				}) {
					wantPayload(s, bufs[id], id)
				}
			}
		}
	})
}

func TestAReceivePassesAMessageWithAnotherTag(t *testing.T) {
	eachScene(t, func(s *scene) {
		buf := blank(s.size)
		check(s, mpi.WaitAll(s.start(func() []mpi.Request {
			return list(s.isend(1, 1), s.isend(2, 2))
		}, func() []mpi.Request {
			return list(mpi.Irecv(s.comm, buf, sender, 2))
		})...))
		if !s.sends() {
			wantPayload(s, buf, 2)
			s.recv(1, 1)
		}
	})
}

func TestNothingMatchesAcrossCommunicators(t *testing.T) {
	eachScene(t, func(s *scene) {
		other, bufs := duplicate(s, s.comm), s.buffers(2)
		for id := range s.exchange(func() []mpi.Request {
			return list(mpi.Isend(other, payload(1, s.size), receiver, 0), s.isend(0, 0))
		}, func() []mpi.Request {
			return list(mpi.Irecv(s.comm, bufs[0], mpi.AnySource, mpi.AnyTag), mpi.Irecv(other, bufs[1], mpi.AnySource, mpi.AnyTag))
		}) {
			wantPayload(s, bufs[id], id)
		}
	})
}

func TestWildcardsNeverCatchCollectiveTraffic(t *testing.T) {
	eachSize(t, func(s *scene) {
		caught := blank(s.size)
		wild := mpi.Irecv(s.comm, caught, mpi.AnySource, mpi.AnyTag)
		buf := payload(s.comm.Rank(), s.size)
		check(s, mpi.Bcast(s.comm, buf, 0))
		waitOK(s, mpi.Ibcast(s.comm, buf, 1))
		waitOK(s, mpi.Ibarrier(s.comm))
		check(s, duplicate(s, s.comm).Free())
		wantPayload(s, buf, 0)
		wild.Cancel()
		wantError(s, errorOf(wild.Wait()), mpi.ErrCanceled)
		wantBlank(s, caught)
	})
}

func TestEveryTagUpToTheLargestWorks(t *testing.T) {
	needs(t, everyTag)
	eachScene(t, func(s *scene) {
		tags := []int{0, 1, 1 << 15, 1 << 16, 1 << 20, 1 << 30, math.MaxInt32 - 1, math.MaxInt32}
		bufs := s.buffers(len(tags))
		for i, status := range s.exchange(func() (rs []mpi.Request) {
			for id, tag := range slices.Backward(tags) {
				rs = append(rs, s.isend(id, tag))
			}
			return rs
		}, func() (rs []mpi.Request) {
			for i, tag := range tags {
				rs = append(rs, mpi.Irecv(s.comm, bufs[i], sender, tag))
			}
			return rs
		}) {
			wantStatus(s, status, sender, tags[i], s.size)
			wantPayload(s, bufs[i], i)
		}
	})
}

func TestStatusGivesTheRealTagAndTheRankInThatCommunicator(t *testing.T) {
	eachScene(t, func(s *scene) {
		reversed, err := s.comm.Split(0, -s.comm.Rank())
		check(s, err)
		for _, status := range s.exchange(func() []mpi.Request {
			return list(mpi.Isend(reversed, make([]int16, s.size), 0, 77))
		}, func() []mpi.Request {
			return list(mpi.Irecv(reversed, make([]int16, s.size+1), mpi.AnySource, mpi.AnyTag))
		}) {
			wantStatus(s, status, 1, 77, s.size)
		}
	})
}

func TestARankCanSendToItself(t *testing.T) {
	eachScene(t, func(s *scene) {
		self, buf := s.comm.Rank(), blank(s.size)
		if s.recvFirst {
			r := mpi.Irecv(s.comm, buf, mpi.AnySource, 3)
			check(s, mpi.Ssend(s.comm, payload(1, s.size), self, 3))
			wantStatus(s, waitOK(s, r), self, 3, s.size)
		} else {
			r := mpi.Isend(s.comm, payload(1, s.size), self, 3)
			check(s, errorOf(mpi.Recv(s.comm, buf, self, 3)))
			waitOK(s, r)
		}
		wantPayload(s, buf, 1)
	})
}

func TestSendrecvWithItselfKeepsOrderAndChecksLengthAndType(t *testing.T) {
	eachSize(t, func(s *scene) {
		c, self, buf := s.comm, s.comm.Rank(), blank(s.size)
		status, err := mpi.Sendrecv(c, payload(0, s.size), self, 3, buf, self, 3)
		check(s, err)
		wantStatus(s, status, self, 3, s.size)
		wantPayload(s, buf, 0)

		earlier := mpi.Isend(c, payload(1, s.size), self, 3)
		exchange := mpi.Isendrecv(c, payload(2, s.size), self, 3, buf, self, 3)
		later := blank(s.size)
		check(s, mpi.WaitAll(earlier, exchange, mpi.Irecv(c, later, self, 3)))
		wantPayload(s, buf, 1)
		wantPayload(s, later, 2)

		posted := mpi.Irecv(c, later, self, 3)
		var wg sync.WaitGroup
		wg.Go(func() {
			waitOK(s, posted)
			check(s, mpi.Send(c, payload(4, s.size), self, 3))
		})
		check(s, errorOf(mpi.Sendrecv(c, payload(3, s.size), self, 3, buf, self, 3)))
		wg.Wait()
		wantPayload(s, later, 3)
		wantPayload(s, buf, 4)

		wantError(s, errorOf(mpi.Sendrecv(c, payload(0, s.size+1), self, 3, buf, self, 3)), mpi.ErrTruncated)

		floats := mpi.Isend(c, make([]float32, s.size), self, 3)
		exchange = mpi.Isendrecv(c, []int32{1}, self, 4, make([]int32, s.size), self, 3)
		waitOK(s, mpi.Irecv(c, []int32{0}, self, 4))
		wantError(s, errorOf(exchange.Wait()), mpi.ErrType)
		waitOK(s, floats)
	})
}

func TestExchangesAroundARingNeverDeadlock(t *testing.T) {
	underEachTuning(t, func(t *testing.T, setting string) {
		run(t, 3, func(t testing.TB, world *mpi.Comm) {
			self := world.Rank()
			next, prev := (self+1)%3, (self+2)%3
			for _, size := range protocolSizes(t, setting) {
				buf := blank(size)
				status, err := mpi.Sendrecv(world, payload(self, size), next, self, buf, prev, mpi.AnyTag)
				check(t, err)
				wantStatus(t, status, prev, prev, size)
				wantPayload(t, buf, prev)

				check(t, errorOf(mpi.SendrecvReplace(world, buf, next, 9, prev, 9)))
				wantPayload(t, buf, next)

				wantStatus(t, waitOK(t, mpi.Isendrecv(world, payload(self, size), next, 8, buf, mpi.AnySource, 8)), prev, 8, size)
				wantPayload(t, buf, prev)
			}
		}, mpitest.Tune(setting))
	})
}
