package pml

import (
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/fault"
	"github.com/shmrun/shmrun/internal/host"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/request"
)

// A Flag is a growing word in shared memory that a peer stores, and the value
// that we wait for it to reach. Collectives are built from flags.
//
// order(flag): before we sleep we announce it, add our rank in the group to
// Sleepers, then load the word; the peer stores the word, then empties Sleepers
// and rings each of them. One of us sees the other.
type Flag struct {
	Word     *atomic.Uint64
	Want     uint64
	Sleepers *job.Set
}

func (f *Flag) raised() bool { return reached(f.Word.Load(), f.Want) }

// reached allows for the word wrapping around.
func reached(word, want uint64) bool { return int64(word-want) >= 0 }

// Glance waits a moment for a flag's word to reach want, and reports whether it has.
// It takes no lock, and advances nothing.
func (e *Engine) Glance(word *atomic.Uint64, want uint64) bool {
	if !e.idler.spins() {
		w := watchFor(word)
		return reached(w.seen, want) || e.idler.glance(w) && reached(word.Load(), want)
	}
	for range glanceSpins {
		if reached(word.Load(), want) {
			return true
		}
		host.Pause()
	}
	return false
}

// Await returns when m.Peer has raised the flag. Of m it uses only what says who
// waits for whom, and why the wait might fail.
func (e *Engine) Await(m *call.Message, f *Flag) error {
	e.pool.Lock()
	_, err := e.pool.Await(e.startWatch(m, f), m.Name)
	e.pool.Unlock()
	return err
}

// Watch is Await without blocking.
func (e *Engine) Watch(m *call.Message, f *Flag) request.Request {
	e.pool.Lock()
	defer e.pool.Unlock()
	return e.startWatch(m, f)
}

func (e *Engine) startWatch(m *call.Message, f *Flag) request.Request {
	o := e.begin(Collective, m)
	r := o.slot.Request()
	o.flag, o.phase = *f, watching
	e.watches = append(e.watches, o)
	if err := e.refusal(m); err != nil || f.raised() {
		e.withdraw(o, err)
	} else if o.peer.state >= job.Finishing {
		e.withdraw(o, peerDone(o))
	}
	e.pool.Interrupt()
	return e.started(o, r)
}

func (e *Engine) checkWatches() (moved bool) {
	for i := len(e.watches) - 1; i >= 0; i-- {
		if o := e.watches[i]; o.flag.raised() {
			e.complete(o)
			moved = true
		}
	}
	return moved
}

// Revoke breaks a group's collectives: on every member, the operations in its
// collective lane are withdrawn, and new ones refused.
func (e *Engine) Revoke(g *call.Group) {
	context := (&call.Message{Group: g, Lane: call.CollectiveLane}).Context()
	e.pool.Lock()
	defer e.pool.Unlock()
	if _, known := e.revoked[context]; known || e.failure != nil || e.closing {
		return
	}
	for rank := range g.Size() {
		if p := e.peer(g.WorldRank(rank)); p.rank != e.rank && p.state < job.Finishing {
			e.control(p, labelRevoke, words{context})
		}
	}
	e.revoke(context, e.rank)
}

func (e *Engine) revoke(context uint64, by int) {
	e.revoked[context] = by
	for o := range e.pending() {
		if o.Context() == context {
			e.withdraw(o, brokenBy(&o.Message, by))
		}
	}
}

func brokenBy(m *call.Message, world int) error {
	return m.Errorf(fault.ErrBroken, "a collective on %s failed on rank %d", m.Group.Name, m.Group.RankOf(world))
}
