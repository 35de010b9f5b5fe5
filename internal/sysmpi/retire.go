//go:build mpi

package sysmpi

import (
	"slices"
	"time"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/sysmpi/libmpi"
	"github.com/shmrun/shmrun/request"
)

// Disconnect implements call.Library.
func (t *Transport) Disconnect(of *call.Group) {
	t.pool.Lock()
	defer t.pool.Unlock()
	if g := t.groups[of.ID]; g != nil {
		t.retire(g)
	}
}

// retire begins to free g, on which no more operations will start. The members add up
// the envelopes that they have sent to each, so that each knows when it has received its
// last.
func (t *Transport) retire(g *group) {
	if g.retired {
		return
	}
	g.retired = true
	for _, l := range g.lanes {
		t.startDraining(l)
	}
	var sent []int64
	for rank := range g.Size() {
		for _, l := range g.lanes {
			sent = append(sent, l.sent[rank])
		}
	}
	// This is the only collective on the user's lane, so it matches on all members
	// whatever they called before.
	o, totals := t.beginInternal("Free", g.lanes[call.UserLane]), make([]int64, len(g.lanes))
	o.then = func() {
		t.check(o.err)
		g.totals = totals
	}
	t.track(o, new(o.lane.comm.Start(o.token, &libmpi.Collective{
		Kind: call.ReduceScatter, Type: libmpi.Int64, Op: kernel.Sum, Count: len(totals),
		Send: t.pin(o, datatype.Bytes(sent)), Recv: t.pin(o, datatype.Bytes(totals)),
	})))
	t.completeIfDone(o)
}

// retirePatience is how long awaitRetired waits while nothing moves.
const retirePatience = 2 * time.Second

// awaitRetired makes progress until the library has got back the communicators of all
// retired groups. It may give up, because a group's other members need not have freed it
// yet.
func (t *Transport) awaitRetired() {
	var wait backoff
	for moved := true; t.failure == nil && slices.ContainsFunc(t.draining, func(l *lane) bool { return l.group.retired }); moved = t.poll() {
		now := host.Now()
		next := wait.pause(now, moved, t.moving)
		if now-wait.moved > retirePatience {
			return
		}
		t.pool.Unlock()
		next.take()
		t.pool.Lock()
		t.drainOnNextPoll()
	}
}

// quiescent reports whether g has no operation in progress and has received every
// envelope that was sent to it.
func (g *group) quiescent() bool {
	return g.live == 0 && slices.EqualFunc(g.lanes, g.totals, func(l *lane, total int64) bool { return l.received == total })
}

// startDraining has drain consume the lane's messages from now on, other than those that
// match a receive that is already posted.
func (t *Transport) startDraining(l *lane) {
	if !l.draining {
		l.draining = true
		t.draining = append(t.draining, l)
	}
}

// drain consumes the messages that no receive will take, and frees the lanes of
// quiescent groups. It reports whether it did either.
func (t *Transport) drain() (moved bool) {
	for _, l := range t.draining {
		if !slices.ContainsFunc(t.probes, func(o *op) bool { return o.lane == l }) && t.drainLane(l) {
			moved = true
		}
	}
	t.draining = slices.DeleteFunc(t.draining, func(l *lane) bool {
		if !l.group.quiescent() {
			return false
		}
		t.check(l.comm.Free())
		delete(t.groups, l.group.ID)
		moved = true
		return true
	})
	return moved
}

// drainLane consumes the messages that have arrived on a lane.
func (t *Transport) drainLane(l *lane) (moved bool) {
	for len(l.unexpected) != 0 {
		t.discard(l.takeUnexpected(0))
	}
	for g := l.group; ; moved = true {
		e := l.comm.Take(t.envelope, request.AnySource)
		if t.check(e.Err()); e.Pending() || e.Err() != nil {
			return moved
		}
		m := l.read(t.envelope, &e)
		if g == t.revocations {
			t.onRevoke(&m)
			continue
		}
		if t.discard(&m); l != g.lanes[call.UserLane] {
			t.revoke(g, g.entered+1, nil) // somebody has begun a collective that we never will
		}
	}
}
