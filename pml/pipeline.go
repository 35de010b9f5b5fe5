package pml

import (
	"encoding/binary"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// A lone stream is cut into a few pieces, since nothing overlaps the first and the last,
// but no small ones, since each costs a few cache misses.
const (
	pieces   = 8
	minPiece = 16 << 10
)

// stream sends one piece of the oldest stream to p, so that the receiver copies
// it out while we copy in the next, and reports whether there was room.
func (e *Engine) sendPiece(p *peer) bool {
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
func (e *Engine) arrivePiece(p *peer, receive id, piece []byte) {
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
