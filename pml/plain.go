package pml

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/request"
)

// A plain send or receive is the program's own, in standard mode, with a named peer and
// tag and no context. Nearly all are. Its arguments fit the registers, and a call.Message
// is built from them only if the short way fails, since that alone would add a fifth to
// the time of a small message.

func isPlain(m *call.Message) bool {
	return m.Peer >= 0 && m.Tag >= 0 && m.Lane == call.UserLane && m.Ctx == nil && m.Grow == nil && m.Match == nil
}

// SendPlain sends a plain message if it can go in the ring at once, and reports whether it
// did.
func (e *Engine) SendPlain(g *call.Group, b datatype.Buffer, dst, tag int) (sent bool) {
	e.pool.Lock()
	p := e.peers[g.WorldRank(dst)]
	switch {
	case !e.mayPut(p, b):
	case b.Type.Map == nil && b.Count*b.Type.Size <= maxUntimed:
		sent = p.out.Put(labelEager, call.ContextOf(g.ID, call.UserLane), pack(tag, b.Type.ID), b.Bytes())
	default:
		sent = e.putAny(p, g, b, tag)
	}
	e.postsFirst = e.live != 0
	if e.pool.Unlock(); sent && !p.member.Polls(e.rank) { // order(senders): Put has no fence of its own
		e.announce(p)
	}
	return sent
}

// IsendPlain is SendPlain that returns a complete request too.
func (e *Engine) IsendPlain(g *call.Group, b datatype.Buffer, dst, tag int) (r request.Request, sent bool) {
	e.pool.Lock()
	p := e.peers[g.WorldRank(dst)]
	switch {
	case !e.mayPut(p, b):
	case b.Type.Map == nil && b.Count*b.Type.Size <= maxUntimed:
		sent = p.out.Put(labelEager, call.ContextOf(g.ID, call.UserLane), pack(tag, b.Type.ID), b.Bytes())
	default:
		sent = e.putAny(p, g, b, tag)
	}
	if e.postsFirst = e.live != 0; !sent {
		e.pool.Unlock()
		return r, false
	}
	r = e.pool.Done(e.sent(p))
	if e.pool.Unlock(); !p.member.Polls(e.rank) { // order(senders): Put has no fence of its own
		e.announce(p)
	}
	return r, true
}

// putAny is Put for data that is long or not contiguous.
func (e *Engine) putAny(p *peer, g *call.Group, b datatype.Buffer, tag int) bool {
	buf := b.Bytes()
	record := p.out.Reserve(envelopeBytes + len(buf))
	if record == nil {
		return false
	}
	e.copyIn(p, record[envelopeBytes:], b.Type, buf, buf)
	envelope{call.ContextOf(g.ID, call.UserLane), int32(tag), b.Type.ID}.put(record)
	p.out.Commit(labelEager)
	return true
}

// mayPut reports whether nothing keeps b from being the next record to p, and nothing
// will come between the unlock and the announcement.
func (e *Engine) mayPut(p *peer, b datatype.Buffer) bool {
	return p != nil && b.Count*b.Type.Size < p.putsBelow && e.upToDate() && e.pool.NothingDue() && !p.member.Congested().Load()
}

// RecvPlain is Recv for a plain receive.
//
// If the rank has nothing else in progress, it first spins briefly on the sender's ring
// and takes a small message straight from it, with no request. Meanwhile the receive is
// not posted. No other receive can tell, because a later one would be on another
// goroutine, and so would have no order with this one.
func (e *Engine) RecvPlain(name string, g *call.Group, b datatype.Buffer, src, tag int) (status request.Status, err error) {
	e.pool.Lock()
	p := e.peers[g.WorldRank(src)]
	if e.mayTake(p) && !p.in.Ready() {
		e.awaitRecord(p)
	}
	if e.mayTake(p) {
		if count, ok := p.takeNext(g, b, tag); ok {
			if count*b.Type.Size <= oneLine && p.out != nil {
				// A reply is likely, so prefetch its line. Fetching that from p, which polls it,
				// takes about as long as preparing the reply.
				overlay.Own(p.out.Reserve(1))
			}
			e.pool.Unlock()
			return request.Status{Source: src, Tag: tag, Count: count}, nil
		}
	}
	status, err = e.pool.Await(e.startPlain(name, g, b, src, tag), name)
	e.pool.Unlock()
	return status, err
}

// awaitRecord lets go of the lock for a moment, in the hope of a record from p.
func (e *Engine) awaitRecord(p *peer) {
	if w := watchFor(p.in.Signal()); !p.in.Ready() {
		e.pool.Unlock()
		e.idler.spinOn(w)
		e.pool.Lock()
	}
}

// drainEvery is how many receives are posted between two reads of a ring. Reading an
// empty ring takes from the sender the cache line that it is about to write.
const drainEvery = 16

// IrecvPlain is Irecv for a plain receive.
//
// Like RecvPlain, it takes a small message straight from the ring if it can. When it must
// post the receive instead, it now and then drains the ring for the receives posted
// earlier, so that a stream of receives can return to the direct path.
func (e *Engine) IrecvPlain(name string, g *call.Group, b datatype.Buffer, src, tag int) (r request.Request) {
	k := key{call.ContextOf(g.ID, call.UserLane), int32(g.WorldRank(src)), int32(tag)}
	hash := k.hash() // while the lock is on its way
	e.pool.Lock()
	p := e.peers[k.source]
	if !e.postsFirst && e.mayTake(p) {
		if count, ok := p.takeNext(g, b, tag); ok {
			if r = e.pool.Done(request.Status{Source: src, Tag: tag, Count: count}); e.tracker.Load() != nil {
				e.track(unwaited{name: name, group: g, request: r})
			}
			e.pool.Unlock()
			return r
		}
	}
	s := e.pool.Next()
	o, _ := s.Work.(*op)
	if o == nil || !o.plain || e.unexpected.count != 0 || p == nil || p.state >= job.Finishing || !e.upToDate() || e.tracker.Load() != nil {
		r = e.startPlain(name, g, b, src, tag)
	} else {
		// The op was last a plain receive, so most of what startRecv would set is there.
		r = e.pool.Take(s)
		o.Name, o.Group, o.Buf, o.Type, o.peer = name, g, b.Bytes(), b.Type, p
		o.id, o.phase, o.Peer, o.Tag = o.id.next(), waiting, src, tag
		o.link.key = k
		e.live++
		e.inProgress.Push(&o.inProgress)
		e.posted.stamp(o)
		if !e.posted.table.pushFirst(&o.link, hash) {
			e.posted.table.push(&o.link)
		}
	}
	if uint(e.live)%drainEvery == 0 && p != nil && p.polled && e.failure == nil && p.in.Ready() {
		e.drain(p, min(e.live, batch))
		e.pool.Interrupt()
	}
	e.pool.Unlock()
	return r
}

// startPlain keeps the message out of its callers' frames.
//
//go:noinline
func (e *Engine) startPlain(name string, g *call.Group, b datatype.Buffer, src, tag int) request.Request {
	return e.startRecv(Recv, &call.Message{Name: name, Group: g, Buf: b.Bytes(), Type: b.Type, Peer: src, Tag: tag})
}

// mayTake reports whether a receive may read p's ring directly, because the rank has
// nothing else in progress.
func (e *Engine) mayTake(p *peer) bool {
	return e.live|e.unexpected.count|len(e.blocked) == 0 && p != nil && p.polled && e.pool.Quiet() && e.upToDate()
}

// takeNext receives the next record from p, if that is a small message which matches and
// fits. Anything else, corruption too, is for the general path.
func (p *peer) takeNext(g *call.Group, b datatype.Buffer, tag int) (count int, ok bool) {
	context, packed, payload, ok := p.in.Get(labelEager)
	if !ok || packed != pack(tag, b.Type.ID) || context != call.ContextOf(g.ID, call.UserLane) {
		return 0, false
	}
	if count = b.Type.Shifted(len(payload)); count > b.Count || !b.Type.Divides(len(payload)) {
		return 0, false
	}
	if b.Type.Map == nil {
		overlay.Copy(b.Bytes(), payload)
	} else {
		b.Type.Unpack(payload, b.Bytes())
	}
	if p.heard = true; p.in.Release() {
		p.member.Wake()
	}
	return count, true
}
