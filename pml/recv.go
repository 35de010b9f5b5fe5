package pml

import (
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/request"
)

// Recv returns when a message has been received.
//
// If the rank has nothing else in progress, Recv first spins briefly on the sender's
// ring and takes a small message straight from it, with no request. Meanwhile the
// receive is not posted. No other receive can tell, because a later one would be on
// another goroutine, and so would have no order with this one.
func (e *Engine) Recv(m *call.Message) (status request.Status, err error) {
	e.pool.Lock()
	p := e.directPeer(m)
	if p != nil {
		if w := watchFor(p.in.Signal()); !p.in.Ready() {
			e.pool.Unlock()
			e.idler.spinOn(w)
			e.pool.Lock()
			p = e.directPeer(m)
		}
	}
	if p != nil {
		if status, ok := p.takeNext(m); ok {
			if len(m.Buf) <= oneLine && p.out != nil {
				// A reply is likely, so prefetch its line. Fetching that from p, which polls it,
				// takes about as long as preparing the reply.
				overlay.Own(p.out.Reserve(1))
			}
			e.pool.Unlock()
			return status, nil
		}
	}
	status, err = e.pool.Await(e.startRecv(Recv, m), m.Name)
	e.pool.Unlock()
	return status, err
}

// directPeer returns the source of m if the receive may read that ring directly, because
// the rank has nothing else in progress. Otherwise it returns nil.
func (e *Engine) directPeer(m *call.Message) *peer {
	if e.live|e.unexpected.count|len(e.blocked) != 0 || m.Peer < 0 || m.Match != nil || m.Lane != call.UserLane || !e.pool.Quiet() {
		return nil
	}
	if p := e.peers[m.Group.WorldRank(m.Peer)]; p != nil && p.polled && e.upToDate() {
		return p
	}
	return nil
}

// takeNext receives the next record from p, if that is a small message which
// matches m and fits it. Anything else, corruption too, is for the general path.
func (p *peer) takeNext(m *call.Message) (request.Status, bool) {
	record, l, _ := p.in.Peek()
	if l != labelEager || len(record) < envelopeBytes {
		return request.Status{}, false
	}
	v, payload := envelopeOf(record), record[envelopeBytes:]
	count, fits := m.Fits(v.typ, len(payload))
	if !fits || v.context != m.Context() || int(v.tag) != m.Tag && m.Tag != request.AnyTag {
		return request.Status{}, false
	}
	copy(m.Buf, payload)
	p.release()
	return request.Status{Source: m.Peer, Tag: int(v.tag), Count: count}, true
}

// drainEvery is how many receives are posted between two reads of a ring. Reading an
// empty ring takes from the sender the cache line that it is about to write.
const drainEvery = 16

// Irecv borrows m.Buf until the request completes.
//
// Like Recv, it takes a small message straight from the ring if it can. When it must
// post the receive instead, it now and then drains the ring for the receives posted
// earlier, so that a stream of receives can return to the direct path.
func (e *Engine) Irecv(m *call.Message) (r request.Request) {
	e.pool.Lock()
	if p := e.directPeer(m); p != nil {
		if status, ok := p.takeNext(m); ok {
			if r = e.pool.Done(status); e.tracker.Load() != nil {
				e.track(unwaited{name: m.Name, group: m.Group, request: r})
			}
			e.pool.Unlock()
			return r
		}
	}
	r = e.startRecv(Recv, m)
	if m.Peer >= 0 && e.failure == nil && e.live%drainEvery == 0 {
		if p := e.peers[m.Group.WorldRank(m.Peer)]; p.polled && p.in.Ready() {
			e.drain(p, min(e.live, batch))
			e.pool.Interrupt()
		}
	}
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
	if e.failure != nil || e.closing || m.Lane != call.UserLane {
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
	o.key = key{context: m.Context(), source: wild, tag: int32(m.Tag)}
	if o.peer != nil {
		o.key.source = int32(o.peer.rank)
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
	case o.peer != nil && o.peer.state >= job.Finishing:
		e.fail(o, peerDone(o))
	case m.Now:
		o.status.Source = request.Undefined
		e.complete(o)
	case o.peeks():
		o.phase = probing
		e.probes.add(o)
	default:
		o.phase = waiting
		e.posted.add(o)
	}
	return e.started(o, r)
}

// findUnexpected returns the message for a receive or probe, or nil. Unless o only
// peeks, the message can no longer be withdrawn.
func (e *Engine) findUnexpected(o *op) *message {
	for {
		m := e.unexpected.find(o.key)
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
