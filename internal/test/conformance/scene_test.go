package conformance

import (
	"fmt"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

// A scene is one case of a test between a sender and a receiver: a message size,
// and whether receives are posted before their messages are sent. It has a
// communicator of its own, and its failures say which case it is.
type scene struct {
	testing.TB
	comm      *mpi.Comm
	aside     *mpi.Comm // for keeping in step
	size      int       // in bytes, at least 8
	recvFirst bool
}

const sender, receiver = 0, 1

func (s *scene) String() string {
	return fmt.Sprintf("%d bytes, receive first %v", s.size, s.recvFirst)
}

func (s *scene) Errorf(format string, args ...any) {
	s.Helper()
	s.TB.Errorf("%v: %s", s, fmt.Sprintf(format, args...))
}

func (s *scene) Fatalf(format string, args ...any) {
	s.Helper()
	s.TB.Fatalf("%v: %s", s, fmt.Sprintf(format, args...))
}

func (s *scene) Fatal(args ...any) {
	s.Helper()
	s.Fatalf("%s", fmt.Sprint(args...))
}

// eachScene plays body on two ranks for every size and both orders.
func eachScene(t *testing.T, body func(s *scene)) { playScenes(t, []bool{false, true}, body) }

// eachSize is eachScene for a body that sets the order itself.
func eachSize(t *testing.T, body func(s *scene)) { playScenes(t, []bool{false}, body) }

func playScenes(t *testing.T, orders []bool, body func(s *scene)) {
	underEachTuning(t, func(t *testing.T, setting string) {
		run(t, 2, func(t testing.TB, world *mpi.Comm) {
			aside := duplicate(t, world)
			for _, size := range protocolSizes(t, setting) {
				for _, recvFirst := range orders {
					s := &scene{t, duplicate(t, world), aside, size, recvFirst}
					body(s)
					s.wantNoMessage()
					check(s, s.comm.Free())
				}
			}
		}, mpitest.Tune(setting))
	})
}

func duplicate(t testing.TB, c *mpi.Comm) *mpi.Comm {
	t.Helper()
	dup, err := c.Dup()
	check(t, err)
	return dup
}

func (s *scene) sends() bool { return s.comm.Rank() == sender }

// meet returns when both ranks have called it. On shared memory, all that the
// other sent before has then arrived.
func (s *scene) meet() {
	s.Helper()
	other := 1 - s.aside.Rank()
	_, err := mpi.Sendrecv[byte](s.aside, nil, other, 0, nil, other, 0)
	check(s, err)
}

// start has the sender call send and the receiver recv, in the scene's order,
// and returns the caller's requests.
func (s *scene) start(send, recv func() []mpi.Request) []mpi.Request {
	s.Helper()
	ours := recv
	if s.sends() {
		ours = send
	}
	if s.sends() == s.recvFirst {
		s.meet()
		return ours()
	}
	defer s.meet()
	return ours()
}

// exchange is start and a wait that must succeed. It returns the receiver's
// statuses, and nil on the sender.
func (s *scene) exchange(send, recv func() []mpi.Request) []mpi.Status {
	s.Helper()
	rs := s.start(send, recv)
	sts := make([]mpi.Status, len(rs))
	check(s, mpi.WaitStatuses(sts, rs...))
	if s.sends() {
		return nil
	}
	return sts
}

// isend starts to send message number id, of the scene's size.
func (s *scene) isend(id, tag int) mpi.Request {
	return mpi.Isend(s.comm, payload(id, s.size), receiver, tag)
}

// recv receives from the sender what must be message number id.
func (s *scene) recv(id, tag int) {
	s.Helper()
	buf := blank(s.size)
	_, err := mpi.Recv(s.comm, buf, sender, tag)
	check(s, err)
	wantPayload(s, buf, id)
}

// buffers returns n blank buffers of the scene's size.
func (s *scene) buffers(n int) [][]byte {
	bufs := make([][]byte, n)
	for i := range bufs {
		bufs[i] = blank(s.size)
	}
	return bufs
}

func (s *scene) wantNoMessage() {
	s.Helper()
	s.meet()
	if status, found, err := mpi.Iprobe[byte](s.comm, mpi.AnySource, mpi.AnyTag); found || err != nil {
		s.Fatalf("a message is left over: %+v, %v", status, err)
	}
	s.meet()
}

// wantPending checks that a request stays incomplete while both ranks make
// progress. The other rank passes the null request.
func (s *scene) wantPending(r mpi.Request) {
	s.Helper()
	s.meet()
	s.meet()
	if _, done, err := r.Test(); done && r != (mpi.Request{}) {
		s.Fatalf("the request is complete too soon, with error %v", err)
	}
	s.meet()
}

func list(rs ...mpi.Request) []mpi.Request { return rs }
