package pml

import (
	"sync/atomic"
)

// A send whose offer has gone is withdrawn in one of two ways.
//
// One that has a context must not depend on its receiver, which may be stopped. So it
// puts its id in a claim word before it makes the offer. The receiver clears the word
// to match it, the sender clears it to withdraw, and whichever comes first decides.
//
// Any other asks for its offer back, and waits for the answer. So does one for which
// there is no word, because the rank has thousands of requests.

// claimWord returns the word for one of a rank's sends, or nil if there is none.
func (p *peer) claimWord(send id) *atomic.Uint64 {
	if p.claims == nil {
		p.claims = p.member.MatchWords()
	}
	if uint(send.index()) >= uint(len(p.claims)) {
		return nil
	}
	return &p.claims[send.index()]
}

// stake readies a send's claim word, if it is to have one.
func (e *Engine) stake(o *op) bool {
	if o.Ctx == nil {
		return false
	}
	word := e.peer(e.rank).claimWord(o.id)
	if word != nil {
		word.Store(uint64(o.id))
	}
	return word != nil
}

// stands reports whether p has not withdrawn an offer that has a claim word. If it
// does so with claim, p never will.
func (p *peer) stands(f offer, claim bool) bool {
	word := p.claimWord(f.send)
	if claim {
		return word.CompareAndSwap(uint64(f.send), 0) // order(claim)
	}
	return word.Load() == uint64(f.send)
}

// retract fails a send with err, now or when its receiver answers, unless its offer
// has matched.
func (e *Engine) retract(o *op, err error) {
	p, v := o.peer, envelopeFor(&o.Message)
	if p.rank == e.rank {
		if e.dropOffer(p, v, o.id) {
			e.fail(o, err)
		}
		return
	}
	// order(claim): see stands.
	if o.claimable && !e.peer(e.rank).claimWord(o.id).CompareAndSwap(uint64(o.id), 0) {
		return
	}
	e.control(p, labelRetract, words{v.context, v.packed(), uint64(o.id)})
	if o.claimable {
		e.fail(o, err) // the record only frees the receiver's memory
		return
	}
	o.err = err
	e.move(o, retracting)
	p.member.WakeProgress() // nobody here may be waiting, to do it later
}

// dropOffer removes an offer that is still unmatched, and reports whether its sender
// waits to hear of that.
func (e *Engine) dropOffer(p *peer, v envelope, send id) (answer bool) {
	m := e.unexpected.offer(key{v.context, int32(p.rank), v.tag}, send)
	if m == nil {
		return false
	}
	answer = !m.offer.claimable
	e.unexpected.remove(m)
	e.discard(m)
	return answer
}

func (e *Engine) retracted(p *peer, send id) {
	// The send may have failed meanwhile, because p has finished.
	if o := e.lookup(send); o != nil && o.peer == p && o.phase == retracting {
		e.complete(o)
	}
}
