package ring

import (
	"encoding/binary"
	"fmt"
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// A Producer is the writing end of a ring. One goroutine uses it at a time.
type Producer struct {
	geometry
	pos      uint64 // of the next record
	released uint64 // the consumer's credit, as last read
	suspect  uint64 // lines before this position may hold old payloads
	owned    uint64 // lines before this position have been fetched for writing
	reserved int    // the length given to Reserve, or -1
	err      error
	_        overlay.Pad
}

// NewProducer returns the writing end of the ring in mem, which starts on a
// 64-byte line and was zeroed before either end was made. A ring has one
// Producer in its life. Both ends must be given the same length; see [Size].
func NewProducer(mem []byte) (*Producer, error) {
	g, err := newGeometry(mem)
	if err != nil {
		return nil, err
	}
	return &Producer{geometry: g, reserved: -1}, nil
}

// MaxPayload returns the length of the longest record.
func (p *Producer) MaxPayload() int { return p.maxPayload }

// Reserve returns n bytes to fill with the next record, or nil if the ring has
// no room now; see [Producer.Err]. They are 8-byte aligned and lent until Commit
// or the next Reserve. It panics if n is negative or exceeds MaxPayload.
func (p *Producer) Reserve(n int) []byte {
	if uint(n) > uint(p.maxPayload) {
		panic(fmt.Sprintf("ring: Reserve(%d), but a record holds 0 to %d bytes", n, p.maxPayload))
	}
	next := p.pos + span(n)
	if !p.fits(next) {
		if p.readCredit(); !p.fits(next) {
			p.reserved = -1
			return nil
		}
	}
	// A long payload covers lines that may hold headers on the next lap. Note that here
	// rather than in Commit, since the caller may fill a reservation and then abandon it.
	if lap := next + p.capacity; n > line-headerBytes && int64(lap-p.suspect) > 0 {
		p.suspect = lap
	}
	p.reserved = n
	return p.payload(p.pos, n)
}

// fits reports whether there is credit up to next and for the line after it.
func (p *Producer) fits(next uint64) bool { return next+line-p.released <= p.capacity }

func (p *Producer) readCredit() {
	// order(credit): pairs with the store in Consumer.Flush.
	if released := p.control.released.Load(); released-p.released <= p.pos-p.released {
		p.released = released
	} else if p.err == nil {
		p.err = fmt.Errorf("ring: credit up to position %d, but the records out are from %d to %d", released, p.released, p.pos)
	}
}

// Err tells a corrupt ring from a full one, after Reserve has returned nil.
func (p *Producer) Err() error { return p.err }

// Commit publishes the reserved record with a label of the caller's choosing.
// It is a sequentially consistent store: a load that follows it, of a flag that
// says the consumer sleeps, cannot move ahead of it.
func (p *Producer) Commit(label uint8) {
	if p.reserved < 0 {
		panic("ring: Commit without Reserve")
	}
	n := p.reserved
	p.clearHeader(p.pos + span(n))
	// order(record): the payload and the zeroed word are written before the
	// header; Consumer.Peek loads the header before it reads either.
	p.header(p.pos).Store(headerFor(p.pos, n, label))
	p.advance(n)
}

// Put publishes a record of two words and a tail, or reports false where Reserve
// would return nil. It is quicker than Reserve and Commit, and has no fence: a load that
// follows it may move ahead of it, unless an atomic read-modify-write lies between them.
func (p *Producer) Put(label uint8, first, second uint64, tail []byte) bool {
	pos, n := p.pos, 2*wordBytes+len(tail)
	r, next := p.line(pos), pos+line
	if len(tail) > len(r.tail) || !p.fits(next) || int64(p.suspect-next) > 0 || int64(next+line+minAhead-p.owned) > 0 {
		return p.putSlowly(label, first, second, tail)
	}
	p.pos, p.reserved = next, -1
	header := headerFor(pos, n, label)
	if len(tail) == wordBytes { // one number, for which a call would cost more than the copy
		*(*[wordBytes]byte)(r.tail[:]) = [wordBytes]byte(tail)
	} else {
		copy(r.tail[:], tail)
	}
	r.first, r.second = first, second
	overlay.StoreRelease(&r.header, header) // order(record)
	p.retake()
	return true
}

func (p *Producer) putSlowly(label uint8, first, second uint64, tail []byte) bool {
	record := p.Reserve(2*wordBytes + len(tail))
	if record == nil {
		return false
	}
	r := p.line(p.pos)
	p.clearHeader(p.pos + span(len(record)))
	overlay.Copy(record[2*wordBytes:], tail)
	r.first, r.second = first, second
	overlay.StoreRelease(&r.header, headerFor(p.pos, len(record), label)) // order(record)
	p.advance(len(record))
	return true
}

// clearHeader zeroes the place of the header at pos, if an old payload may lie there.
func (p *Producer) clearHeader(pos uint64) {
	if int64(p.suspect-pos) > 0 {
		binary.NativeEndian.PutUint64(p.records[p.off(pos):], 0)
	}
}

// retake prefetches the next lines again after a short record, since a consumer that is
// close behind reads ahead and takes them back.
func (p *Producer) retake() { overlay.OwnThree(&p.records[p.off(p.pos+line)]) }

// advance moves past a record of n bytes that has been published.
func (p *Producer) advance(n int) {
	next := p.pos + span(n)
	if p.pos, p.reserved = next, -1; n <= line-headerBytes {
		p.retake()
	}
	if want := next + min(span(n), maxAhead) + minAhead; int64(want-p.owned) > 0 {
		p.own(want + 3*line) // so that small records come here one time in four
	}
}

// How far beyond its position the producer fetches lines for writing: enough for
// another record like the last, and for several small ones.
const (
	minAhead = 32 * line
	maxAhead = 128 * line
)

// own prefetches lines for writing, so that a later Commit need not wait for them to
// leave the consumer's cache, where the last lap left them. It skips the line that the
// consumer polls.
func (p *Producer) own(upTo uint64) {
	from := p.pos + line
	if int64(p.owned-from) > 0 {
		from = p.owned
	}
	if p.owned = upTo; upTo-p.released <= p.capacity {
		off := p.off(from)
		overlay.Own(p.records[off:min(off+upTo-from, p.capacity)])
	}
}

// Drained reports whether the consumer has returned the credit for every
// record. Credit comes in batches, so that may wait for a [Consumer.Flush].
func (p *Producer) Drained() bool { return p.control.released.Load() == p.pos }

// Signal returns a word that changes when the consumer returns credit. Any
// goroutine may load it.
func (p *Producer) Signal() *atomic.Uint64 { return &p.control.released }

// End returns the position after the latest record. It only grows, so it names that record.
func (p *Producer) End() uint64 { return p.pos }
