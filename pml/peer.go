package pml

import (
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/ring"
)

// A peer is what we keep about another rank, or about ourselves, from the first
// time that either names the other.
type peer struct {
	rank      int
	member    *job.Member
	out       *ring.Producer // nil until we write
	in        *ring.Consumer // nil until it writes
	fragments *ring.FreeList // its own; nil until needed
	putsBelow int            // a plain send must be shorter than this to take the short way; see gate

	polled  bool // in Engine.polled
	heard   bool // since the last sweep
	blocked bool // in Engine.blocked
	backlog fifo[backlogged]
	streams fifo[*op]

	unmatched    int       // our sends that wait for its CTS
	transfers    int       // matched operations, in either direction
	state        job.State // as we have acted on it
	kernelCopies bool      // a kernel copy with it is worth trying
	asked        copyPath  // the path that it chose for our last large send, if hasAsked
	hasAsked     bool
	tuner        *copyTuner      // nil until it sends us something large
	matchWords   []atomic.Uint64 // its own; nil until needed
	sentToSelf   uint64          // eager messages, if it is this rank; see recall.go
	stores       storeTuner
	_            overlay.Pad
}

func (e *Engine) peer(rank int) *peer {
	if p := e.peers[rank]; p != nil {
		return p
	}
	return e.addPeer(rank)
}

func (e *Engine) addPeer(rank int) *peer {
	p := &peer{rank: rank, member: e.job.Member(rank)}
	e.peers[rank] = p
	if rank != e.rank {
		e.known = append(e.known, p)
		if p.member.Watch(e.rank) >= job.Finishing {
			e.self.Notify() // it finished before we were watching, so we send ourselves the event
		}
	}
	return p
}

// must is for constructors whose arguments the job's layout guarantees.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// gate opens or shuts the short way to p, after a change in what that depends on.
func (e *Engine) gate(p *peer) {
	if p.putsBelow = 0; p.out != nil && p.state < job.Finishing && !p.blocked && e.tuning.Jitter == 0 {
		p.putsBelow = min(e.tuning.Inline, e.tuning.Eager) + 1
	}
}

// reserve returns room for a record to p, or nil.
func (e *Engine) reserve(p *peer, n int) []byte {
	if p.out == nil {
		p.out = must(ring.NewProducer(e.job.Ring(e.rank, p.rank)))
		e.gate(p)
	}
	record := p.out.Reserve(n)
	if record == nil && p.out.Err() != nil {
		e.corrupt(p, "%v", p.out.Err())
	}
	return record
}

// commit publishes the reserved record.
func (e *Engine) commit(p *peer, l label) {
	p.out.Commit(l)
	e.jitter()
	e.announce(p)
}

// announce makes sure that p finds a record that we have published. It needs no lock.
func (e *Engine) announce(p *peer) {
	// order(senders): we publish, then check that p polls our ring; p stops polling
	// it, then looks at it once more (sweep). One of us sees the other.
	if p.member.Senders().Has(e.rank) {
		p.member.Wake()
	} else {
		e.joinSenders(p)
	}
}

func (e *Engine) fragmentsOf(p *peer) *ring.FreeList {
	if p.fragments == nil {
		p.fragments = must(ring.NewFreeList(p.member.Fragments(), e.tuning.Fragments, e.tuning.Fragment))
	}
	return p.fragments
}

// returnCredit tells p how far we have read its ring.
func (p *peer) returnCredit() {
	if p.in.Flush() {
		p.member.Wake()
	}
}

// write puts a record of fixed words in p's ring, with as much of a tail as a record
// holds, if there is room.
func (e *Engine) write(p *peer, l label, w *words, tail ...byte) bool {
	fixed := int(fixedWords[l]) * wordBytes
	record := e.reserve(p, fixed)
	if record != nil && len(tail) != 0 {
		record = e.reserve(p, min(fixed+len(tail), p.out.MaxPayload()))
	}
	if record == nil {
		return false
	}
	w.put(record[:fixed])
	copy(record[fixed:], tail)
	e.commit(p, l)
	return true
}

// writeFragment is write for a record whose last two words name a fragment,
// which it fills with a part of m's buffer. It also needs one to be free.
func (e *Engine) writeFragment(p *peer, l label, w *words, m *call.Message, part []byte) bool {
	n := int(fixedWords[l])
	if e.reserve(p, n*wordBytes) == nil {
		return false
	}
	fragment, index, err := e.fragmentsOf(e.peer(e.rank)).Take()
	if err != nil {
		e.corrupt(p, "%v", err)
	}
	if fragment == nil {
		return false
	}
	e.copyIn(p, fragment, m.Type, m.Buf, part)
	w[n-2], w[n-1] = uint64(index), uint64(len(part))
	return e.write(p, l, w)
}
