package pml

import (
	"slices"

	"github.com/shmrun/shmrun/internal/job"
)

// A backlogged is a record that found the ring full. It is either a control record or a
// send, for which eager or rendezvous is chosen only when there is room.
type backlogged struct {
	send  id
	label label
	words words
	tail  []byte // as much of it as a record holds follows the words
}

// control sends a record that must not be lost, now or as soon as there is room.
func (e *Engine) control(p *peer, l label, w words) { e.post(p, backlogged{label: l, words: w}) }

func (e *Engine) post(p *peer, b backlogged) {
	if p.state == job.Finished {
		return // it will never make room
	}
	if !p.backlog.empty() || !e.write(p, b.label, &b.words, b.tail...) {
		e.enqueue(p, b)
	}
	e.pool.Interrupt()
}

func (e *Engine) enqueue(p *peer, b backlogged) {
	p.backlog.push(b)
	e.block(p)
}

// block notes that we hold records for p, and tells p. If this rank stops polling, p has
// no other sign that they exist and that it must wake our progress goroutine.
func (e *Engine) block(p *peer) {
	if !p.blocked {
		p.blocked = true
		e.gate(p)
		e.blocked = append(e.blocked, p)
		// order(wake): p reads this set after it has announced its sleep.
		p.member.Stalled().Add(e.rank)
		p.member.Wake()
	}
	e.pool.Interrupt()
}

// flush moves backlogs and streams into the rings, and reports whether any moved.
func (e *Engine) flush() bool {
	moved := false
	for _, p := range e.blocked {
		for !p.backlog.empty() && e.retry(p, p.backlog.front()) {
			p.backlog.pop()
			moved = true
		}
		if !p.streams.empty() && e.sendPiece(p) {
			moved = true
		}
	}
	e.blocked = slices.DeleteFunc(e.blocked, func(p *peer) bool {
		if p.blocked = !p.backlog.empty() || !p.streams.empty(); !p.blocked {
			e.gate(p)
			p.member.Stalled().Remove(e.rank)
		}
		return !p.blocked
	})
	return moved
}

func (e *Engine) retry(p *peer, b *backlogged) bool {
	if b.send == 0 {
		return e.write(p, b.label, &b.words, b.tail...)
	}
	o := e.lookup(b.send)
	return o == nil || e.sendEnvelope(o) // nil if it was withdrawn
}
