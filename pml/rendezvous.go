package pml

import (
	"encoding/binary"

	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/job"
)

// An offer is a message whose payload is still in its sender's buffer.
type offer struct {
	send    id
	size    int
	address uint64  // in the sender's process
	ref     job.Ref // zero unless we can address the buffer ourselves
	sync    bool    // only a receive may complete the send

	claimable bool // it has a claim word
}

// accept starts to move an offered payload to the receive that matched it. Only
// what the receive takes is moved, which after an error may be nothing.
func (e *Engine) accept(o *op, p *peer, v envelope, f offer) {
	o.peer = p
	o.rest, o.status, o.err = o.Accept(o.Group.RankOf(p.rank), int(v.tag), v.typ, f.size)
	switch {
	case p.rank == e.rank:
		send := e.lookup(f.send)
		copy(o.rest, send.Buf)
		e.complete(send)
		e.complete(o)
	case len(o.rest) == 0 || !e.startShare(o, f):
		e.clear(o, f.send)
	}
}

// clear asks the sender to stream the payload.
func (e *Engine) clear(o *op, send id) {
	e.control(o.peer, labelClear, words{uint64(send), uint64(o.id), uint64(len(o.rest))})
	if e.move(o, streaming); len(o.rest) == 0 {
		e.complete(o)
	}
}

// matched returns the send that p has answered, cut to the length that p takes,
// or nil if p is corrupt. A retraction that lost the race is forgotten.
func (e *Engine) matched(p *peer, send id, length uint64) *op {
	o := e.lookup(send)
	if o == nil || o.kind != Send || o.peer != p || length > uint64(len(o.Buf)) ||
		o.phase != offered && o.phase != retracting && o.phase != sharing {
		e.corrupt(p, "a request for %d bytes of send %#x", length, send)
		return nil
	}
	o.rest, o.err = o.Buf[:length], nil
	return o
}

func (e *Engine) cleared(p *peer, send, receive id, length uint64) {
	switch o := e.matched(p, send, length); {
	case o == nil:
	case length == 0:
		e.complete(o)
	default:
		p.noteWay(pipeline, length)
		o.partner = receive
		e.move(o, streaming)
		p.streams.push(o)
		e.block(p)
	}
}

// A lone stream is cut into a few pieces, since nothing overlaps the first and the last,
// but no small ones, since each costs a few cache misses.
const (
	pieces   = 8
	minPiece = 16 << 10
)

// stream sends one piece of the oldest stream to p, so that the receiver copies
// it out while we copy in the next, and reports whether there was room.
func (e *Engine) stream(p *peer) bool {
	o := *p.streams.front()
	n := min(len(o.rest), e.tuning.Fragment)
	if p.streams.len() == 1 {
		n = min(n, max(len(o.Buf)/pieces, minPiece))
	}
	if n <= e.tuning.Inline || !e.writeFragment(p, labelDataFragment, &words{uint64(o.partner)}, o.rest[:n]) {
		n = min(n, p.out.MaxPayload()-wordBytes)
		record := e.reserve(p, wordBytes+n)
		if record == nil {
			return false
		}
		copy(record[wordBytes:], o.rest)
		binary.NativeEndian.PutUint64(record, uint64(o.partner))
		e.commit(p, labelData)
	}
	if o.rest = o.rest[n:]; len(o.rest) == 0 {
		p.streams.pop()
		e.complete(o)
	}
	return true
}

// uncached is the size of a message whose start would have left the cache by its
// end, so that writing it there only costs a read of each line.
const uncached = 8 << 20

// pour adds a piece of a stream to its receive.
func (e *Engine) pour(p *peer, receive id, piece []byte) {
	o := e.lookup(receive)
	if o == nil || o.kind != Recv || o.peer != p || o.phase != streaming || len(piece) > len(o.rest) {
		e.corrupt(p, "%d bytes for receive %#x", len(piece), receive)
		return
	}
	if o.status.Count*o.Type.Size >= uncached {
		overlay.Stream(o.rest, piece)
	} else {
		overlay.Copy(o.rest, piece)
	}
	if o.rest = o.rest[len(piece):]; len(o.rest) == 0 {
		e.complete(o)
	}
}
