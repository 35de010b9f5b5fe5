package pml

import (
	"sync/atomic"
)

// A send whose RTS has gone is withdrawn in one of two ways.
//
// A send with a context must not depend on its receiver, which may be stopped. So it
// stores its id in a match word, in shared memory, before it sends the RTS. The receiver
// clears the word to match the send, the sender clears it to withdraw, and whichever
// comes first decides.
//
// Any other send asks the receiver to drop the RTS, and waits for the answer. So does a
// send for which there is no word, because the rank has thousands of requests.

// matchWord returns the word for one of a rank's sends, or nil if there is none.
func (p *peer) matchWord(send id) *atomic.Uint64 {
	if p.matchWords == nil {
		p.matchWords = p.member.MatchWords()
	}
	if uint(send.index()) >= uint(len(p.matchWords)) {
		return nil
	}
	return &p.matchWords[send.index()]
}

// setMatchWord stores a send's id in its match word, and reports whether it has one.
func (e *Engine) setMatchWord(o *op) bool {
	if o.Ctx == nil {
		return false
	}
	word := e.peer(e.rank).matchWord(o.id)
	if word != nil {
		word.Store(uint64(o.id))
	}
	return word != nil
}

// stillValid reports whether p has not withdrawn an RTS that has a match word. If match
// is set, a true result also means that p can no longer withdraw it.
func (p *peer) stillValid(r rts, match bool) bool {
	word := p.matchWord(r.send)
	if match {
		return word.CompareAndSwap(uint64(r.send), 0) // order(match)
	}
	return word.Load() == uint64(r.send)
}

// retract fails a send with err, now or when its receiver answers, unless its RTS has
// matched.
func (e *Engine) retract(o *op, err error) {
	p, v := o.peer, envelopeFor(&o.Message)
	if p.rank == e.rank {
		if e.dropRTS(p, v, o.id) {
			e.fail(o, err)
		}
		return
	}
	// order(match): see stillValid.
	if o.hasMatchWord && !e.peer(e.rank).matchWord(o.id).CompareAndSwap(uint64(o.id), 0) {
		return
	}
	e.control(p, labelRetract, words{v.context, v.packed(), uint64(o.id)})
	if o.hasMatchWord {
		e.fail(o, err) // the record only frees the receiver's memory
		return
	}
	o.err = err
	e.move(o, retracting)
	p.member.WakeProgress() // now, since this rank may have no waiter to do it later
}

// dropRTS removes an RTS that is still unmatched, and reports whether its sender waits
// for an answer.
func (e *Engine) dropRTS(p *peer, v envelope, send id) (answer bool) {
	m := e.unexpected.findRTS(key{v.context, int32(p.rank), v.tag}, send)
	if m == nil {
		return false
	}
	answer = !m.rts.hasMatchWord
	e.unexpected.remove(m)
	e.freeMessage(m)
	return answer
}

func (e *Engine) arriveRetracted(p *peer, send id) {
	// The send may have failed meanwhile, because p has finished.
	if o := e.lookup(send); o != nil && o.peer == p && o.phase == retracting {
		e.complete(o)
	}
}
