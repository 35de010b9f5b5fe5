package coll

import (
	"errors"
	"fmt"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// A schedule is a collective written down as transfers and local actions. The
// transfers between two actions run together, and the last of them to complete
// goes on with the next action, so no goroutine belongs to a schedule.
type schedule struct {
	call.Collective
	comm      *Comm
	message   call.Message
	signature signature
	rank      int
	ranks     int

	items      []item
	memory     *[]byte // keeps the team's scratch space from the collector
	inFlight   atomic.Int32
	err        atomic.Pointer[error]
	request    request.Request
	complete   func(request.Status, error)
	holdsQueue bool // and so passes it on; a blocking call does that itself
}

// An item is a transfer to start, or else an action.
type item struct {
	start  func() request.Request
	action func()
}

func (t *Comm) newSchedule(m *call.Message, c *call.Collective, background bool) *schedule {
	s := &schedule{Collective: *c, comm: t, message: *m, rank: t.group.Rank, ranks: t.group.Size(), holdsQueue: background}
	s.message.Lane = call.CollectiveLane
	s.request, s.complete = t.pool.Begin(progress.General{Background: background, Ctx: m.Ctx})
	return s
}

// signatureTag is that of the messages that carry signatures. The others' fit
// the 23 bits that some MPI libraries allow.
const signatureTag = 0

func (s *schedule) open(sig signature) {
	s.signature = sig
	s.message.Tag = sig.tag()
}

// tag is that of the messages that carry the collective's data.
func (s signature) tag() int { return int(hash(s.digest())>>2) + 1 }

func (s *schedule) add(kind call.Class, peer, tag int, typ *datatype.Type, buf []byte) {
	c := &call.Call{Message: s.message, Class: kind}
	c.Peer, c.Tag, c.Type, c.Buf = peer, tag, typ, buf
	s.items = append(s.items, item{start: func() request.Request { return s.comm.base.Start(*c) }})
}

func (s *schedule) send(to int, buf []byte) { s.add(call.ClassSend, to, s.message.Tag, s.Type, buf) }
func (s *schedule) recv(from int, buf []byte) {
	s.add(call.ClassRecv, from, s.message.Tag, s.Type, buf)
}

// then runs an action after all that came before it. The last action may add more.
func (s *schedule) then(action func()) { s.items = append(s.items, item{action: action}) }

// fence makes what follows wait for what came before.
func (s *schedule) fence() { s.then(func() {}) }

func (s *schedule) watch(member int, step int64) {
	m, flag := s.message, s.comm.area.flag(member, step)
	m.Peer = member
	s.items = append(s.items, item{start: func() request.Request { return s.comm.engine.Watch(&m, &flag) }})
}

// agree compares signatures, and then has build write down the algorithm.
func (s *schedule) agree(build func(*schedule)) {
	if s.comm.library != nil {
		s.vote(build)
		return
	}
	before, a := s.ahead(-1), s.comm.area
	if a == nil {
		pair, bytes := []signature{s.signature, {}}, datatype.Of[byte]()
		s.add(call.ClassRecv, before, signatureTag, bytes, datatype.Bytes(pair[1:]))
		s.add(call.ClassSend, s.ahead(1), signatureTag, bytes, datatype.Bytes(pair[:1]))
		s.then(func() {
			if !pair[0].agrees(pair[1]) {
				s.disagree(&disagreement{pair[0], pair[1], before})
			}
			build(s)
		})
		return
	}
	if !a.hasRoom(0) {
		member, step, d := a.advanceMinStep(0)
		if s.disagree(d); step != 0 {
			s.watch(member, step)
		}
		s.then(func() { s.agree(build) })
		return
	}
	s.comm.publish(s.signature)
	if s.comm.policy.check {
		s.compareWith(s.ranks-1, build)
	} else {
		s.compareWith(1, build)
	}
}

// hear compares our latest post with those of the n members before us.
func (s *schedule) compareWith(n int, build func(*schedule)) {
	for a := s.comm.area; n > 0; n-- {
		member := s.ahead(-n)
		if !a.published(member, a.step) {
			latest, d := a.latestStep(member, a.step-1)
			s.disagree(d)
			s.watch(member, latest+1)
			s.then(func() { s.compareWith(n, build) })
			return
		}
		s.disagree(a.compare(member, s.signature))
	}
	s.then(func() { build(s) })
}

func (s *schedule) disagree(d *disagreement) {
	if d != nil {
		s.fail(mismatch(&s.message, d))
	}
}

// fail keeps the first error, and breaks the team to end the other transfers.
//
// Nobody waits for a refusal, so a rank may finish in the middle of one. That must
// not break the collectives that slower members have yet to reach.
func (s *schedule) fail(err error) {
	if err = s.comm.explain(&s.message, err); s.err.CompareAndSwap(nil, &err) && (s.signature.mode() != refused || errors.Is(err, fault.ErrMismatch)) {
		s.comm.revoke(err)
	}
}

// advance goes on until it must wait for transfers, or reports that it is over.
func (s *schedule) advance() (over bool) {
	for len(s.items) != 0 && s.err.Load() == nil {
		if action := s.items[0].action; action != nil {
			s.items = s.items[1:]
			if err := s.act(action); err != nil {
				s.fail(err)
			}
			continue
		}
		s.inFlight.Store(1) // so that no transfer is the last until all have started
		for ; len(s.items) != 0 && s.items[0].start != nil; s.items = s.items[1:] {
			s.inFlight.Inc()
			s.comm.pool.Absorb(s.request, s.items[0].start(), s.transferred)
		}
		if s.inFlight.Dec() != 0 {
			return false
		}
	}
	return true
}

// act runs an action. One that calls the user's operation may end its goroutine,
// as Abort does, so it gets one of its own.
func (s *schedule) act(action func()) (err error) {
	if s.Op != call.UserOp {
		return attempt(&s.message, action)
	}
	if exited := fault.Isolate(func() { err = attempt(&s.message, action) }); exited != nil {
		return fmt.Errorf("mpi: rank %d: %s: %w", s.message.Group.Self(), s.message.Name, exited)
	}
	return err
}

// finish completes the request of a schedule that is over.
func (s *schedule) finish() {
	var err error
	if first := s.err.Load(); first != nil {
		err = finalError(&s.message, *first)
	}
	s.complete(request.Status{Source: request.AnySource, Tag: request.AnyTag}, err)
}

func (s *schedule) transferred(_ request.Status, err error) {
	if errors.Is(err, fault.ErrType) || errors.Is(err, fault.ErrTruncated) {
		err = s.message.Errorf(fault.ErrMismatch, "on %s, rank %d called %v: %v", s.comm.group.Name, s.rank, s.signature, err)
	}
	if err != nil {
		s.fail(err)
	}
	if s.inFlight.Dec() == 0 && s.advance() {
		// The turn goes first, so that a caller who has seen us complete finds it free.
		if s.holdsQueue {
			s.comm.queue.release()
		}
		s.finish()
	}
}
