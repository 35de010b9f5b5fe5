package pml

import (
	"encoding/binary"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// A stream that has the pipeline to itself is cut into several pieces, because the first
// copy in and the last copy out overlap with nothing. No piece is small, because each
// costs a few cache misses, and those weigh most where the eager limit is high.
const (
	pieces   = 16
	minPiece = 8 << 10
	// Pieces go through the ring itself if it holds this many. A ring comes back to a line
	// only after a whole lap, when that has left the receiver's own cache and is cheap to
	// write again. A fragment is reused at once.
	piecesPerRing = 16
)

// startStream sends the payload of a send that has its CTS. A short one goes at once if
// there is room, and so need not tell p that we are blocked.
func (e *Engine) startStream(p *peer, o *op) {
	e.move(o, streaming)
	p.streams.push(o)
	for more := len(o.rest) <= pieces*minPiece; more && p.streams.len() == 1; {
		more = e.sendPiece(p)
	}
	if !p.streams.empty() {
		e.block(p)
	}
}

// sendPiece sends one piece of the oldest stream to p, and reports whether there was
// room. The receiver copies that piece out while we copy the next one in.
func (e *Engine) sendPiece(p *peer) bool {
	o := *p.streams.front()
	n := min(len(o.rest), e.tuning.Fragment)
	if p.streams.len() == 1 {
		n = min(n, max(len(o.Buf)/pieces, minPiece, e.tuning.Eager/2))
	}
	if n <= max(e.tuning.Inline, e.tuning.Ring/piecesPerRing) || !e.writeFragment(p, labelDataFragment, &words{uint64(o.partner)}, &o.Message, o.rest[:n]) {
		n = min(n, p.out.MaxPayload()-wordBytes)
		record := e.reserve(p, wordBytes+n)
		if record == nil {
			return false
		}
		e.copyIn(p, record[wordBytes:], o.Type, o.Buf, o.rest[:n])
		binary.NativeEndian.PutUint64(record, uint64(o.partner))
		e.commit(p, labelData)
	}
	if o.rest = o.rest[n:]; len(o.rest) == 0 {
		p.streams.pop()
		e.complete(o)
	}
	return true
}

// uncached is the size from which a message is written past the cache. Its start would
// have been evicted by its end, so caching it would only cost a read of each line.
const uncached = 8 << 20

// arrivePiece copies a piece of a stream into its receive.
func (e *Engine) arrivePiece(p *peer, receive id, piece []byte) {
	o := e.lookup(receive)
	if o == nil || o.kind != Recv || o.peer != p || o.phase != streaming || len(piece) > len(o.rest) {
		e.corrupt(p, "%d bytes for receive %#x", len(piece), receive)
		return
	}
	if o.status.Count*o.Type.Size >= uncached && o.Type.Map == nil {
		overlay.Stream(o.rest, piece)
	} else {
		o.Type.Store(o.Buf, o.rest, piece)
	}
	if o.rest = o.rest[len(piece):]; len(o.rest) == 0 {
		e.complete(o)
	}
}
