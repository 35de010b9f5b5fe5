package pml

import (
	"github.com/shmrun/shmrun/internal/call"
)

// mayBeEager reports whether m may go with its payload: it is small and not synchronous,
// and p's unexpected messages are within its budget.
func (e *Engine) mayBeEager(p *peer, m *call.Message) bool {
	return len(m.Buf) <= e.tuning.Eager && !m.Sync && !p.member.Congested().Load()
}

// sendEager sends a message with its payload, if it may and there is room.
func (e *Engine) sendEager(p *peer, m *call.Message) bool {
	if !e.mayBeEager(p, m) {
		return false
	}
	v := envelopeFor(m)
	if len(m.Buf) > e.tuning.Inline {
		return e.writeFragment(p, labelEagerFragment, &words{v.context, v.packed()}, m, m.Buf)
	}
	record := e.reserve(p, envelopeBytes+len(m.Buf))
	if record == nil {
		return false
	}
	e.copyIn(p, record[envelopeBytes:], m.Type, m.Buf, m.Buf)
	v.put(record)
	e.commit(p, labelEager)
	return true
}

func (e *Engine) arriveEager(p *peer, v envelope, payload []byte) {
	e.deliverEager(e.match(key{v.context, int32(p.rank), v.tag}), p, v, payload)
}

// deliverEager gives an eager message to the operation that it has matched, if any.
func (e *Engine) deliverEager(o *op, p *peer, v envelope, payload []byte) {
	if o != nil && o.kind == Recv {
		e.fill(o, p, v, payload)
	} else {
		e.arriveUnexpected(o, e.newMessage(p, v, payload, rts{}))
	}
}

// fill completes a receive with an eager message.
func (e *Engine) fill(o *op, p *peer, v envelope, payload []byte) {
	var dst []byte
	dst, o.status, o.err = o.Accept(o.Group.RankOf(p.rank), int(v.tag), v.typ, len(payload))
	o.Type.Store(dst, dst, payload)
	e.complete(o)
}
