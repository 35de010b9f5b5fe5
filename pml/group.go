package pml

import (
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
)

// Register lets reports name a group's messages, until Forget.
func (e *Engine) Register(g *call.Group) {
	e.pool.Lock()
	defer e.pool.Unlock()
	e.groups[g.ID] = g
}

// Forget says that the program will post no more receives on a group. Those that it
// has posted still match, and any other message to it is dropped, now or as it arrives.
func (e *Engine) Forget(g *call.Group) {
	e.pool.Lock()
	defer e.pool.Unlock()
	delete(e.groups, g.ID)
	e.freed.add(g.ID)
	e.dropAll(call.ContextOf(g.ID, call.UserLane))
	if !e.pool.Polled() {
		e.idler.watches = nil // or the last wait's words would keep the group's collective area alive
	}
}

// unreceivable reports whether no more receives will be posted for a key.
func (e *Engine) unreceivable(k key) bool {
	if k.lane() == call.UserLane {
		return len(e.freed.words) != 0 && e.freed.has(k.group())
	}
	_, revoked := e.revoked[k.context]
	return revoked
}

// dropAll drops the unexpected messages of a context that has become unreceivable.
func (e *Engine) dropAll(context uint64) {
	all := key{context, wild, wild}
	for m := e.unexpected.find(all); m != nil && e.failure == nil; m = e.unexpected.find(all) {
		e.unexpected.remove(m)
		e.drop(m)
	}
}

// drop discards a message that is in no queue, and tells its sender if that is waiting
// for a CTS.
func (e *Engine) drop(m *message) {
	switch p, send := e.peers[m.key.source], m.rts.send; {
	case send == 0:
	case p.rank == e.rank:
		e.arriveDropped(p, send)
	default:
		e.control(p, labelDropped, words{uint64(send)})
	}
	e.freeMessage(m)
}

// arriveDropped ends a send that p can never receive. A standard send succeeds, as it
// would have if it had been eager.
func (e *Engine) arriveDropped(p *peer, send id) {
	switch o := e.lookup(send); {
	case o == nil || o.peer != p || o.phase != rtsSent && o.phase != retracting: // it has been withdrawn
	case o.phase == retracting:
		e.complete(o)
	case o.Lane == call.CollectiveLane:
		e.move(o, queued) // it fails when the revocation that p has seen arrives here with its cause
	case o.Sync:
		e.fail(o, o.Errorf(fault.ErrPeerDone, "rank %d has freed %s without receiving the message", o.Peer, o.Group.Name))
	default:
		e.complete(o)
	}
}

// A groupSet is a set of group IDs. It only grows, so it must be compact, and takes
// about one bit for each. The IDs that one rank issues differ by multiples of the number
// of ranks, and are packed into the same words.
type groupSet struct {
	ranks uint64
	words map[uint64]uint64
}

func (s *groupSet) locate(group uint64) (word, bit uint64) {
	serial, issuer := group/s.ranks, group%s.ranks
	return serial/64*s.ranks + issuer, 1 << (serial % 64)
}

func (s *groupSet) add(group uint64) {
	word, bit := s.locate(group)
	s.words[word] |= bit
}

func (s *groupSet) has(group uint64) bool {
	word, bit := s.locate(group)
	return s.words[word]&bit != 0
}
