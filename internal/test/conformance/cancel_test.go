package conformance

import (
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

func TestACancelledReceiveNeedsNoPeerAndLeavesItsMessage(t *testing.T) {
	eachSize(t, func(s *scene) {
		if s.sends() {
			stayAwayUntil(s, s)
			waitOK(s, s.isend(0, 0))
			return
		}
		bufs := s.buffers(2)
		cancelled, next := mpi.Irecv(s.comm, bufs[0], sender, 0), mpi.Irecv(s.comm, bufs[1], sender, 0)
		cancelled.Cancel()
		cancelled.Cancel()
		wantError(s, errorOf(cancelled.Wait()), mpi.ErrCanceled, "Irecv")
		raise(s, s)
		waitOK(s, next)
		wantBlank(s, bufs[0])
		wantPayload(s, bufs[1], 0)
	})
}

func TestEitherTheCancelOrTheReceiveSucceeds(t *testing.T) {
	eachScene(t, func(s *scene) {
		for id := range 12 {
			buf := blank(s.size)
			r := s.start(func() []mpi.Request { return list(s.isend(id, 0)) },
				func() []mpi.Request { return list(mpi.Irecv(s.comm, buf, sender, 0)) })[0]
			for range id * id {
				_, _, err := mpi.Iprobe[byte](s.comm, mpi.AnySource, 1)
				check(s, err)
			}
			r.Cancel() // which does nothing to a send
			switch _, err := r.Wait(); {
			case s.sends():
				check(s, err)
			case err == nil:
				wantPayload(s, buf, id)
			default:
				wantError(s, err, mpi.ErrCanceled)
				wantBlank(s, buf)
				s.recv(id, 0)
			}
		}
	})
}
