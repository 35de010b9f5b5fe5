package pml

import (
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/request"
)

// batch is how many records of one peer are handled before the next peer's turn.
const batch = 64

// drain handles up to limit records from p. Once the poller has what it wants it
// stops early: the next record probably belongs to a receive not yet posted, and
// would be copied twice.
func (e *Engine) drain(p *peer, limit int) {
	p.heard = true
	for range limit {
		if e.live > batch && e.live&3 == 0 { // with so many posted, a burst is likely
			overlay.ReadAhead(p.in.Signal())
		}
		context, packed, payload, eager := p.in.Get(labelEager)
		switch v := unpack(context, packed); {
		case !eager:
			if !e.handleNext(p) {
				return
			}
		case e.posted.wild != 0:
			e.arriveEager(p, v, payload)
		default:
			// This is arriveEager, with the steps that a plain receive needs written out.
			var o *op
			k, t := key{v.context, int32(p.rank), v.tag}, &e.posted.table
			if t.isKept() {
				o = t.popOnly(k, k.hash())
			}
			if o == nil {
				o = t.pop(k)
			}
			if o == nil || !o.plain || o.Type.ID != v.typ || len(payload) > len(o.Buf) || !o.Type.Divides(len(payload)) {
				e.deliverEager(o.matched(), p, v, payload)
				break
			}
			switch {
			case o.Type.Map != nil:
				o.Type.Unpack(payload, o.Buf)
			case len(payload) == wordBytes:
				*(*[wordBytes]byte)(o.Buf) = [wordBytes]byte(payload)
			default:
				overlay.Copy(o.Buf, payload)
			}
			o.inProgress.Unlink()
			o.phase, o.Buf = idle, nil
			e.live--
			e.pool.Succeed(o.slot, request.Status{Source: o.Peer, Tag: o.Tag, Count: o.Type.Shifted(len(payload))})
		}
		if p.in.Release() {
			p.member.Wake()
		}
		if e.pool.Satisfied() {
			return
		}
	}
}

// handleNext acts on p's next record, and reports whether there was a sound one.
func (e *Engine) handleNext(p *peer) bool {
	record, l, err := p.in.Peek()
	if err != nil {
		e.corrupt(p, "%v", err)
	}
	if record != nil {
		e.handle(p, l, record)
	}
	return record != nil
}

// handle acts on a record.
func (e *Engine) handle(p *peer, l label, record []byte) {
	if fixed := int(fixedWords[l]) * wordBytes; fixed == 0 || len(record) < fixed {
		e.corrupt(p, "a record of %d bytes with label %d", len(record), l)
		return
	}
	switch l {
	case labelEager:
		e.arriveEager(p, envelopeOf(record), record[envelopeBytes:])
	case labelEagerFragment:
		if payload, index := e.fragment(p, word(record, 2), word(record, 3)); payload != nil {
			e.arriveEager(p, envelopeOf(record), payload)
			p.fragments.Return(index)
		}
	case labelRTS:
		r := rts{send: id(word(record, 2)), size: int(word(record, 3) &^ matchWordBit), address: word(record, 4), ref: job.Ref(word(record, 5))}
		r.sync, r.hasMatchWord = word(record, 1)&syncBit != 0, word(record, 3)&matchWordBit != 0
		if r.send == 0 || r.size < 0 || uint64(r.size) > maxMessage || r.hasMatchWord && r.send.index() >= job.MatchWords {
			e.corrupt(p, "an RTS of %d bytes for send %#x", int64(word(record, 3)), r.send)
			return
		}
		e.arriveRTS(p, envelopeOf(record), r)
	case labelRetract:
		if send := id(word(record, 2)); e.dropRTS(p, envelopeOf(record), send) {
			e.control(p, labelRetracted, words{uint64(send)})
		}
	case labelRetracted:
		e.arriveRetracted(p, id(word(record, 0)))
	case labelRecall:
		e.control(p, labelRecalled, words{word(record, 0), e.dropEager(p, word(record, 1))})
	case labelRecalled:
		e.arriveRecalled(p, id(word(record, 0)), word(record, 1))
	case labelDropped:
		e.arriveDropped(p, id(word(record, 0)))
	case labelCTS:
		e.arriveCTS(p, id(word(record, 0)), id(word(record, 1)), word(record, 2))
	case labelSharedCTS:
		e.arriveSharedCTS(p, id(word(record, 0)), descriptor(word(record, 1)), word(record, 2), word(record, 3), job.Ref(word(record, 4)))
	case labelData:
		e.arrivePiece(p, id(word(record, 0)), record[wordBytes:])
	case labelDataFragment:
		if payload, index := e.fragment(p, word(record, 1), word(record, 2)); payload != nil {
			e.arrivePiece(p, id(word(record, 0)), payload)
			p.fragments.Return(index)
		}
	case labelRevoke:
		e.revoke(word(record, 0), revocation{p.rank, fault.Unpack(record[wordBytes:])})
	}
}

// maxMessage is more than any process can address.
const maxMessage = 1 << 48

// fragment returns the payload in one of p's fragments, or nil if p is corrupt.
func (e *Engine) fragment(p *peer, index, length uint64) ([]byte, int) {
	fragment, err := e.fragmentsOf(p).Fragment(int(index))
	if err != nil || length > uint64(len(fragment)) {
		e.corrupt(p, "%d bytes in fragment %d", length, index)
		return nil, 0
	}
	return fragment[:length], int(index)
}
