package pml

import (
	"iter"
	"slices"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/intrusive"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/request"
)

// A phase is where an operation stands, and so which list holds it.
type phase uint8

const (
	idle  phase = iota // no operation
	begun              // in no list yet

	// Unmatched, so it can be withdrawn.
	waiting    // a receive or matched probe: Engine.posted
	probing    // Engine.probes
	watching   // Engine.flagWaits
	queued     // a send in peer.backlog, or one whose RTS the receiver has dropped
	rtsSent    // a send that waits for its CTS
	retracting // the same, but we have asked to withdraw the RTS; or a recall

	// Matched.
	streaming // a send, in peer.streams, or the receive of one
	copying   // Engine.copies
)

// An id names an operation to a peer. Its high half counts uses, and its low half is an
// index in Engine.ops or in the surplus. It is never zero, and a stale one names
// nothing.
type id uint64

func (i id) index() uint32 { return uint32(i) }

// firstUse is the high half of a resident's first id. The count stays odd, and so is never zero.
const firstUse = 1 << 32

// next returns the id of the next use of the same index.
func (i id) next() id { return i + 2<<32 }

// An op is the engine's record of one operation. It belongs to its slot.
type op struct {
	status request.Status // the result, when the payload has moved

	// A plain receive touches only the three cache lines from Name to serial.
	call.Message
	slot         *request.Slot
	id           id
	kind         Kind
	phase        phase
	hasMatchWord bool  // a send whose RTS has a match word
	plain        bool  // a resident op that is, or was last, a plain receive and in no index
	indexed      bool  // Engine.index has it
	rendezvous   bool  // it has matched by an RTS, so the fields from rest on are in use
	peer         *peer // nil while the source is wild
	inProgress   intrusive.Link[op]

	// A receive or probe.
	link   entry[op] // has its key
	serial uint64

	err error // the rest of the result

	rest    []byte // what is still to be sent or filled
	partner id     // the peer's operation
	shared  sharedCopy

	ctxWatch *contextWatch // nil unless Ctx is being watched
	flag     job.Flag
	place    int // in Engine.flagWaits

	inCtxWatch intrusive.Link[op]
	entries    *indexEntries // nil until it is first indexed
	_          [24]byte      // see TestRecordsFillWholeCacheLines
}

// Listening implements progress.Work.
func (o *op) Listening() bool { return o.phase == waiting && o.Lane == call.UserLane }

var noStatus = request.Status{Source: request.AnySource, Tag: request.AnyTag}

// begin returns a new operation, in a pending slot and in no queue yet.
func (e *Engine) begin(kind Kind, m *call.Message) *op {
	s := e.pool.Get()
	o, ok := s.Work.(*op)
	if !ok {
		o = e.newOp(s)
	}
	o.Set(m)
	o.id, o.kind, o.phase, o.plain, o.peer, o.status = o.id.next(), kind, begun, false, nil, noStatus
	if m.Peer >= 0 {
		o.peer = e.peer(m.Group.WorldRank(m.Peer))
	}
	if e.live++; e.tracker.Load() != nil {
		e.trackOp(o)
	}
	if events := e.events.Load(); events != e.seenEvents {
		e.handleEvents(events)
	}
	e.inProgress.Push(&o.inProgress) // only now, so that handling events cannot end the operation under our caller
	return o
}

// newOp returns the op of a slot that has none.
func (e *Engine) newOp(s *request.Slot) (o *op) {
	if number, resident := s.Resident(); resident {
		o = blankOp()
		e.ops = append(e.ops, make([]*op, max(number+1-len(e.ops), 0))...)
		o.id, e.ops[number] = firstUse|id(number), o
	} else {
		o = e.surplus.get()
	}
	o.slot, s.Work = s, o
	return o
}

func blankOp() *op {
	o := new(op)
	o.clearLinks()
	return o
}

func (o *op) clearLinks() {
	link := intrusive.Link[op]{Item: o}
	o.inProgress, o.inCtxWatch, o.link, o.entries = link, link, entry[op]{item: o}, nil
}

// started returns the request of an operation that is about to be handed to its
// caller. From here on the end of its context withdraws it.
func (e *Engine) started(o *op, r request.Request) request.Request {
	if o.Ctx != nil {
		e.watchContext(o)
	}
	return r
}

func (e *Engine) lookup(i id) *op {
	var o *op
	if uint(i.index()) < uint(len(e.ops)) {
		o = e.ops[i.index()]
	} else {
		o = e.surplus.at(i.index())
	}
	if o != nil && o.id == i && o.phase != idle {
		return o
	}
	return nil
}

// pending yields the operations in progress. The loop may end the one that it is given.
func (e *Engine) pending() iter.Seq[*op] { return e.inProgress.All }

// move takes an operation out of the list of its phase, and into another phase.
// The caller puts it in that phase's list.
func (e *Engine) move(o *op, to phase) {
	switch o.phase {
	case waiting:
		e.posted.remove(o)
	case probing:
		e.probes.remove(o)
	case watching:
		e.removeFlagWait(o)
		o.flag = job.Flag{} // or an idle op would keep a freed collective area alive
	case rtsSent, retracting:
		o.peer.unmatched--
	case copying:
		e.copies = without(e.copies, o)
		fallthrough
	case streaming:
		o.peer.transfers--
	}
	switch o.phase = to; to {
	case rtsSent, retracting:
		o.peer.unmatched++
	case streaming, copying:
		o.peer.transfers++
	}
}

func without[T comparable](list []T, item T) []T {
	i := slices.Index(list, item)
	return slices.Delete(list, i, i+1)
}

// complete ends an operation with the result that it holds.
func (e *Engine) complete(o *op) {
	if o.phase != begun {
		e.move(o, begun)
	}
	if o.Ctx != nil && o.ctxWatch != nil {
		e.unwatchContext(o)
	}
	if o.rendezvous {
		e.releaseCell(o)
		if p := o.peer; p.tuner != nil && p.transfers == 0 {
			p.tuner.end(host.Now)
		}
		o.rest, o.rendezvous = nil, false
	}
	if o.inProgress.Unlink(); o.indexed {
		e.index.remove(o)
	}
	if o.id&surplusBit != 0 {
		e.surplus.release(o)
	}
	err := o.err
	o.phase, o.Buf, o.Grow, o.err = idle, nil, nil, nil
	e.live--
	e.pool.Complete(o.slot, o.status, err)
}

// fail ends an operation that no peer will touch again.
func (e *Engine) fail(o *op, err error) {
	o.status, o.err = noStatus, err
	e.complete(o)
}

// withdraw ends an operation with err, unless it has matched.
func (e *Engine) withdraw(o *op, err error) {
	switch o.phase {
	case watching:
		if o.flag.Raised() {
			err = nil
		}
		fallthrough
	case waiting, probing, queued:
		e.fail(o, err)
	case rtsSent:
		e.retract(o, err)
	}
}
