package coll

import (
	"cmp"
	"errors"
	"fmt"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// A schedule is a collective expressed as a list of transfers and local actions. The
// transfers between two actions run concurrently, and the completion hook of the last
// one runs the next action. So a schedule needs no goroutine of its own.
type schedule struct {
	operation

	items      []item
	memory     *[]byte // keeps the communicator's scratch space from the garbage collector
	inFlight   atomic.Int32
	err        atomic.Pointer[error]
	request    request.Request
	complete   func(request.Status, error)
	holdsQueue bool // it must release the queue; a blocking call does that itself
}

// An item is a transfer to start, or else an action.
type item struct {
	start  func() request.Request
	action func()
}

func (t *Comm) newSchedule(m *call.Message, c *call.Collective, background bool) *schedule {
	s := &schedule{holdsQueue: background}
	s.operation = operation{Collective: *c, comm: t, message: *m, rank: t.group.Rank, ranks: t.group.Size()}
	s.message.Group, s.message.Lane = t.group, call.CollectiveLane // an intercommunicator's is that of both its sides
	s.request, s.complete = t.pool.Begin(progress.General{Background: background, Ctx: m.Ctx})
	return s
}

// The tags that no signature gives. All tags fit in the 23 bits that some MPI libraries allow.
const (
	signatureTag = 0
	receiptTag   = 1<<22 + 1
	parcelTag    = 1<<22 + 2 // and the next
)

func (s *schedule) open(sig signature) {
	s.signature = sig
	s.message.Tag = sig.tag()
}

// tag returns the tag of the messages that carry the collective's data.
func (s signature) tag() int { return int(hash(s.digest())>>2) + 1 }

func (s *schedule) add(kind call.Class, peer, tag int, typ *datatype.Type, buf []byte) {
	c := s.transfer(kind, peer, tag, typ, buf)
	s.begin(func() request.Request { return s.comm.base.Start(*c) })
}

// transfer describes a send or receive.
func (s *schedule) transfer(kind call.Class, peer, tag int, typ *datatype.Type, buf []byte) *call.Call {
	c := &call.Call{Message: s.message, Class: kind}
	c.Peer, c.Tag, c.Type, c.Buf = peer, tag, typ, buf
	return c
}

// begin adds a transfer that start begins.
func (s *schedule) begin(start func() request.Request) { s.items = append(s.items, item{start: start}) }

// move adds a send or receive of a block, as elements of typ unless it has a type of its own.
func (s *schedule) move(kind call.Class, peer int, typ *datatype.Type, b block) {
	s.add(kind, peer, s.message.Tag, cmp.Or(b.mapped, typ), b.bytes)
}

func (s *schedule) send(to int, buf []byte) { s.add(call.ClassSend, to, s.message.Tag, s.Type, buf) }
func (s *schedule) recv(from int, buf []byte) {
	s.add(call.ClassRecv, from, s.message.Tag, s.Type, buf)
}

// then runs an action after all that came before it. The last action may add more.
func (s *schedule) then(action func()) { s.items = append(s.items, item{action: action}) }

// fence makes what follows wait for what came before.
func (s *schedule) fence() { s.then(func() {}) }

// fail keeps the first error, and revokes the communicator to end the other transfers.
//
// Nobody waits for a refused call, so a rank may finish in the middle of one. That must
// not break the collectives that slower members have yet to reach.
func (s *schedule) fail(err error) {
	if err = s.explain(err); s.err.CompareAndSwap(nil, &err) && (s.signature.mode() != refused || errors.Is(err, fault.ErrMismatch)) {
		s.comm.revoke(err)
	}
}

// launch is the first advance. It reports whether the schedule has already finished.
func (s *schedule) launch() (over bool) {
	if over = s.advance(!s.holdsQueue); over {
		s.finish()
	}
	return over
}

// advance runs the schedule until it must wait for transfers, and reports whether it has
// reached the end. inCall says whether this goroutine may run the actions of a collective
// that has InCall set.
func (s *schedule) advance(inCall bool) (over bool) {
	for len(s.items) != 0 && s.err.Load() == nil {
		if action := s.items[0].action; action != nil {
			if s.InCall && !inCall {
				s.handOver()
				return false
			}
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

// errCallersTurn wakes the caller of a blocking collective to run its next action.
var errCallersTurn = errors.New("the caller is to go on with the schedule")

// handOver leaves the next action to a goroutine that is in one of the program's calls.
func (s *schedule) handOver() {
	if s.holdsQueue {
		s.comm.pool.InCall(func() { s.proceed(true) })
	} else {
		s.complete(request.Status{}, errCallersTurn)
	}
}

// act runs an action. One that calls a Go program's operation may end its goroutine, as
// Abort does, so it runs on a goroutine of its own.
func (s *schedule) act(action func()) (err error) {
	if s.Op != call.UserOp || s.InCall {
		return s.attempt(action)
	}
	if exited := fault.Isolate(func() { err = s.attempt(action) }); exited != nil {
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
	if err != nil {
		s.fail(s.blame(err))
	}
	if s.inFlight.Dec() == 0 {
		s.proceed(false)
	}
}

// proceed is every advance but the first.
func (s *schedule) proceed(inCall bool) {
	if !s.advance(inCall) {
		return
	}
	// Release the queue first, so that a caller who sees the completion finds it free.
	if s.holdsQueue {
		s.comm.queue.release()
	}
	s.finish()
}
