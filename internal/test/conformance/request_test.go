package conformance

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

func TestProcNullSucceedsAtOnceAndMovesNothing(t *testing.T) {
	run(t, 1, func(t testing.TB, c *mpi.Comm) {
		const null = mpi.ProcNull
		buf := blank(4)
		wantNull := func(status mpi.Status, err error) {
			t.Helper()
			check(t, err)
			wantStatus(t, status, null, mpi.AnyTag, 0)
			wantBlank(t, buf)
		}
		check(t, errors.Join(mpi.Send(c, buf, null, 1), mpi.Ssend(c, buf, null, 1), mpi.Bsend(c, buf, null, 1),
			mpi.SendValue(c, "x", null, 1), mpi.WaitAll(mpi.Issend(c, buf, null, 1), mpi.SendInit(c, buf, null, 1).Start())))
		wantNull(mpi.Recv(c, buf, null, 1))
		wantNull(mpi.Irecv(c, buf, null, 1).Wait())
		wantNull(mpi.RecvInit(c, buf, null, 1).Start().Wait())
		wantNull(mpi.RecvView(c, buf, mpi.Strided(0, 2, 1, 2), null, 1))
		wantNull(mpi.IrecvValue(c, new(string), null, 1).Wait())
		wantNull(mpi.Sendrecv(c, buf, null, 1, buf, null, 1))
		wantNull(mpi.SendrecvReplace(c, buf, null, 1, null, 1))
		wantNull(mpi.Probe[byte](c, null, 1))
		status, found, err := mpi.Iprobe[byte](c, null, 1)
		wantNull(status, err)
		wantSame(t, "found", found, true)
		claimed, status, err := mpi.Mprobe[byte](c, null, 1)
		wantNull(status, err)
		wantNull(mpi.Mrecv(c, buf, claimed))

		got := []byte{0}
		half := mpi.Isendrecv(c, []byte{7}, 0, 2, buf, null, 2)
		check(t, errorOf(mpi.Sendrecv(c, buf, null, 2, got, 0, 2)))
		wantNull(half.Wait())
		wantSame(t, "the half that is not null", got[0], 7)
	})
}

func TestNullRequestsAreCompleteAndSkipped(t *testing.T) {
	run(t, 1, func(t testing.TB, c *mpi.Comm) {
		spent := mpi.Isend[byte](c, nil, mpi.ProcNull, 0)
		waitOK(t, spent)
		for _, rs := range [][]mpi.Request{nil, {{}}, {spent}, {{}, spent, spent}} {
			for _, r := range rs {
				wantStatus(t, waitOK(t, r), mpi.AnySource, mpi.AnyTag, 0)
				<-r.Done()
			}
			index, status, err := mpi.WaitAny(rs...)
			wantSame(t, "WaitAny", []any{index, err}, []any{mpi.Undefined, nil})
			wantStatus(t, status, mpi.AnySource, mpi.AnyTag, 0)
			index, _, done, err := mpi.TestAny(rs...)
			wantSame(t, "TestAny", []any{index, done, err}, []any{mpi.Undefined, true, nil})
			done, err = mpi.TestAll(rs...)
			wantSame(t, "TestAll", []any{done, err}, []any{true, nil})
			indices, _, err := mpi.WaitSome(rs...)
			wantSame(t, "WaitSome", []any{len(indices), err}, []any{0, nil})
			sts := make([]mpi.Status, len(rs))
			check(t, mpi.WaitStatuses(sts, rs...))
			for _, status := range sts {
				wantStatus(t, status, mpi.AnySource, mpi.AnyTag, 0)
			}
		}
	})
}

func TestAFailedTestAllChangesNothingAndWaitSomeStarvesNone(t *testing.T) {
	eachScene(t, func(s *scene) {
		bufs := s.buffers(3)
		rs := s.start(func() []mpi.Request { return list(s.isend(0, 0), s.isend(2, 2)) }, func() (rs []mpi.Request) {
			for tag, buf := range bufs {
				rs = append(rs, mpi.Irecv(s.comm, buf, sender, tag))
			}
			return rs
		})
		if s.sends() {
			s.meet()
			check(s, mpi.WaitAll(append(rs, s.isend(1, 1))...))
			return
		}
		<-rs[0].Done()
		<-rs[2].Done()
		done, err := mpi.TestAll(rs...)
		wantSame(s, "TestAll", []any{done, err}, []any{false, nil})
		indices, sts, err := mpi.WaitSome(rs...)
		check(s, err)
		wantSame(s, "WaitSome", []any{indices, sts}, []any{[]int{0, 2}, []mpi.Status{{Count: s.size}, {Tag: 2, Count: s.size}}})
		indices, _, err = mpi.TestSome(rs...)
		wantSame(s, "TestSome", []any{len(indices), err}, []any{0, nil})
		index, _, done, err := mpi.TestAny(rs...)
		wantSame(s, "TestAny", []any{index, done, err}, []any{mpi.Undefined, false, nil})
		s.meet()
		index, status, err := mpi.WaitAny(rs...)
		wantSame(s, "WaitAny", []any{index, err}, []any{1, nil})
		wantStatus(s, status, sender, 1, s.size)
	})
}

func TestWaitAllFinishesEveryRequestAndSaysWhichFailed(t *testing.T) {
	eachScene(t, func(s *scene) {
		bufs := s.buffers(3)
		rs := s.start(func() []mpi.Request { return list(s.isend(0, 0), s.isend(1, 0), s.isend(2, 0)) }, func() []mpi.Request {
			return list(mpi.Irecv(s.comm, bufs[0], sender, 0), mpi.Irecv(s.comm, bufs[1][1:], sender, 0),
				mpi.Irecv(s.comm, bufs[2], 9, 0), mpi.Irecv(s.comm, bufs[2], sender, 0))
		})
		if s.sends() {
			check(s, mpi.WaitAll(rs...))
			return
		}
		wantError(s, mpi.WaitStatuses(make([]mpi.Status, 3), rs...), mpi.ErrArgument, "WaitStatuses", "3", "4")
		err := mpi.WaitAll(rs...)
		wantError(s, err, mpi.ErrTruncated, "request 1")
		wantError(s, err, mpi.ErrArgument, "request 2")
		wantSame(s, "failures", strings.Count(err.Error(), "request "), 2)
		wantPayload(s, bufs[0], 0)
		wantPayload(s, bufs[2], 2)
		check(s, mpi.WaitAll(rs...))
	})
}

func TestFreeingAnActiveSendDoesNotCancelIt(t *testing.T) {
	eachScene(t, func(s *scene) {
		buf := blank(s.size)
		if s.exchange(func() []mpi.Request {
			r := mpi.Issend(s.comm, payload(0, s.size), receiver, 0)
			r.Free()
			runtime.GC()
			return list(r)
		}, func() []mpi.Request { return list(mpi.Irecv(s.comm, buf, sender, 0)) }) != nil {
			wantPayload(s, buf, 0)
		}
	})
}

func TestAStaleRequestNeverTouchesALaterOperation(t *testing.T) {
	run(t, 1, func(t testing.TB, c *mpi.Comm) {
		var stale []mpi.Request
		for round := range 20 {
			buf := []int{-1}
			live := mpi.Irecv(c, buf, 0, round)
			for _, r := range stale {
				r.Cancel()
				r.OnComplete(func(mpi.Status, error) { t.Error("a stale request's hook ran") })
				<-r.Done()
				wantStatus(t, waitOK(t, r), mpi.AnySource, mpi.AnyTag, 0)
				r.Free()
			}
			send := mpi.Isend(c, []int{round}, 0, round)
			send.Free()
			wantStatus(t, waitOK(t, live), 0, round, 1)
			wantSame(t, "the message", buf[0], round)
			stale = append(stale, live, send)
		}
	})
}

func TestEachStartIsAFreshOperation(t *testing.T) {
	eachScene(t, func(s *scene) {
		buf := blank(s.size)
		sends := []*mpi.Persistent{mpi.SendInit(s.comm, buf, receiver, 0), mpi.SsendInit(s.comm, buf, receiver, 1)}
		recv := mpi.RecvInit(s.comm, buf, mpi.AnySource, mpi.AnyTag)
		for id := range 4 {
			for _, status := range s.exchange(func() []mpi.Request {
				writePayload(buf, id)
				return mpi.StartAll(sends[id%2])
			}, func() []mpi.Request { return mpi.StartAll(recv) }) {
				wantStatus(s, status, sender, id%2, s.size)
				wantPayload(s, buf, id)
			}
		}
	})
}

func TestAPersistentStartsAgainOnlyOnceCompleteOrCancelled(t *testing.T) {
	run(t, 1, func(t testing.TB, c *mpi.Comm) {
		buf := []int{0}
		p := mpi.RecvInit(c, buf, 0, 6)
		first := p.Start()
		wantError(t, errorOf(p.Start().Wait()), mpi.ErrArgument, "Start", "tag 6")
		first.Cancel()
		second := p.Start()
		wantError(t, errorOf(first.Wait()), mpi.ErrCanceled)
		check(t, mpi.Ssend(c, []int{1}, 0, 6))
		<-second.Done()
		third := p.Start()
		check(t, mpi.Ssend(c, []int{2}, 0, 6))
		check(t, mpi.WaitAll(second, third))
		wantSame(t, "the last message", buf[0], 2)
	})
}

func TestGeneralizedRequestsMixWithOthers(t *testing.T) {
	run(t, 1, func(t testing.TB, c *mpi.Comm) {
		var events []string
		note := func(event string) func() { return func() { events = append(events, event) } }
		general, complete := mpi.NewRequest(c, note("cancel"), note("free"))
		recv := mpi.Irecv[byte](c, nil, 0, 0)
		go complete(mpi.Status{Source: 1, Tag: 2, Count: 3}, io.EOF)
		index, status, err := mpi.WaitAny(recv, general)
		wantSame(t, "WaitAny", []any{index, err}, []any{1, io.EOF})
		wantStatus(t, status, 1, 2, 3)
		general.Cancel()
		wantSame(t, "hooks", events, []string{"free"})

		var completeNext func(mpi.Status, error)
		general, completeNext = mpi.NewRequest(c, func() { completeNext(mpi.Status{}, context.Canceled) }, nil)
		complete(mpi.Status{}, nil) // is stale, though the slot may be the same
		general.Cancel()
		check(t, mpi.Send[byte](c, nil, 0, 0))
		wantError(t, mpi.WaitAll(recv, general), context.Canceled, "request 1")
	})
}
