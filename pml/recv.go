package pml

import (
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// Recv returns when a message has been received.
func (e *Engine) Recv(m *call.Message) (status request.Status, err error) {
	if isPlain(m) {
		return e.RecvPlain(m.Name, m.Group, m.Type.Over(m.Buf), m.Peer, m.Tag)
	}
	e.pool.Lock()
	status, err = e.pool.Await(e.startRecv(Recv, m), m.Name)
	e.pool.Unlock()
	return status, err
}

// Irecv borrows m.Buf until the request completes.
func (e *Engine) Irecv(m *call.Message) (r request.Request) {
	if isPlain(m) {
		return e.IrecvPlain(m.Name, m.Group, m.Type.Over(m.Buf), m.Peer, m.Tag)
	}
	e.pool.Lock()
	r = e.startRecv(Recv, m)
	e.pool.Unlock()
	return r
}

// Probe describes the message that a receive would get.
func (e *Engine) Probe(m *call.Message) (status request.Status, err error) {
	if !m.Now {
		e.pool.Lock()
		defer e.pool.Unlock()
		return e.pool.Await(e.startRecv(Probe, m), m.Name)
	}
	e.pool.Try(func() bool {
		status, err = e.pool.Await(e.startRecv(Probe, m), m.Name)
		return status.Source != request.Undefined
	})
	return status, err
}

// startRecv starts a receive or a probe.
func (e *Engine) startRecv(kind Kind, m *call.Message) request.Request {
	o := e.begin(kind, m)
	r := o.slot.Request()
	if e.stopped != 0 || m.Lane != call.UserLane {
		if err := e.refusal(m); err != nil {
			e.fail(o, err)
			return r
		}
	}
	if kind == Recv && m.Match != nil {
		e.claimed.Add(-1)
		e.deliver(o, m.Match.Held.(*message))
		return r
	}
	o.link.key = key{context: m.Context(), source: wild, tag: int32(m.Tag)}
	if o.peer != nil {
		o.link.key.source = int32(o.peer.rank)
	}
	var found *message
	if e.unexpected.count != 0 {
		found = e.findUnexpected(o)
	}
	switch {
	case found != nil && o.peeks():
		e.describe(o, found)
	case found != nil:
		e.unexpected.remove(found)
		e.deliver(o, found)
	case e.hopeless(o):
		e.fail(o, peerDone(o))
	case m.Now:
		o.status.Source = request.Undefined
		e.complete(o)
	case o.peeks():
		o.phase = probing
		e.probes.add(o)
	default:
		o.phase, o.plain = waiting, o.id&surplusBit == 0 && !o.indexed && isPlain(m)
		e.posted.add(o)
	}
	return e.started(o, r)
}

// findUnexpected returns the message for a receive or probe, or nil. Unless o only
// peeks, the message can no longer be withdrawn.
func (e *Engine) findUnexpected(o *op) *message {
	for {
		m := e.unexpected.find(o.link.key)
		if m == nil || !m.rts.hasMatchWord || e.peers[m.key.source].stillValid(m.rts, !o.peeks()) {
			return m
		}
		e.unexpected.remove(m)
		e.freeMessage(m)
	}
}

// peeks reports whether o is a probe that leaves its message in the queue.
func (o *op) peeks() bool { return o.kind == Probe && o.Match == nil }

// describe completes a probe.
func (e *Engine) describe(o *op, m *message) {
	o.status, o.err = o.Examine(o.Group.RankOf(int(m.key.source)), int(m.key.tag), m.typ, m.Size())
	e.complete(o)
}

// deliver gives a message that is in no queue to the operation that matched it.
func (e *Engine) deliver(o *op, m *message) {
	if o.kind == Probe {
		o.Match.Held = m
		e.claimed.Add(1)
		e.describe(o, m)
		return
	}
	v := envelope{context: m.key.context, tag: m.key.tag, typ: m.typ}
	if p := e.peers[m.key.source]; m.rts.send != 0 {
		e.accept(o, p, v, m.rts)
	} else {
		e.fill(o, p, v, m.payload)
	}
	e.freeMessage(m)
}
