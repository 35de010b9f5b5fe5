//go:build mpi

package sysmpi

import (
	"context"
	"errors"
	"slices"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
)

// Enter implements call.Library.
func (t *Transport) Enter(m *call.Message) error {
	t.pool.Lock()
	defer t.pool.Unlock()
	if t.refusal(m) == nil {
		t.drainLane(t.revocations.lanes[call.UserLane])
	}
	if g := t.groups[m.Group.ID]; g != nil {
		g.entered, g.voted = g.entered+1, false
	}
	g, err := t.groupOf(m)
	if err != nil || !g.broken() {
		return err
	}
	t.startDraining(g.lanes[call.CollectiveLane])
	return g.errBroken(m)
}

// Revoke implements call.Library.
func (t *Transport) Revoke(of *call.Group, cause error) {
	t.pool.Lock()
	defer t.pool.Unlock()
	g := t.groups[of.ID]
	switch {
	case g == nil:
	case g.voted && (errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded)):
		t.revoke(g, g.entered+1, cause) // the latest has no context, so the canceled call is queued behind it
	default:
		t.revoke(g, g.entered, cause)
	}
}

// revoke breaks g's collectives, on every member, from the given one on.
func (t *Transport) revoke(g *group, from uint64, cause error) {
	if !t.breakFrom(g, from, g.Rank, cause) || t.revocations.retired {
		return
	}
	notice := order.AppendUint64(order.AppendUint64(nil, g.ID), from)
	notice = append(notice, fault.Pack(cause, call.MaxCause)...)
	for rank := range g.Size() {
		if rank != g.Rank {
			o := t.beginInternal("Revoke", t.revocations.lanes[call.UserLane])
			o.Peer, o.Buf = g.WorldRank(rank), notice
			t.send(o)
		}
	}
}

// onRevoke acts on another member's revocation.
func (t *Transport) onRevoke(notice *message) {
	if g := t.groups[order.Uint64(notice.payload)]; g != nil {
		t.breakFrom(g, order.Uint64(notice.payload[8:]), g.RankOf(notice.source), fault.Unpack(notice.payload[16:]))
	}
}

// breakFrom is one member's part of revoke. It reports false if the group was already
// broken from that collective or an earlier one.
func (t *Transport) breakFrom(g *group, from uint64, by int, cause error) bool {
	if from >= g.brokenFrom {
		return false
	}
	if g.brokenFrom, g.brokenBy, g.cause = from, by, cause; g.broken() {
		l := g.lanes[call.CollectiveLane]
		t.startDraining(l)
		for _, o := range slices.Backward(t.active) {
			if o.lane == l {
				t.withdraw(o, g.errBroken(&o.Message))
			}
		}
	}
	return true
}

// broken reports whether the latest collective must fail.
func (g *group) broken() bool { return g.entered >= g.brokenFrom }

func (g *group) errBroken(m *call.Message) error {
	return m.BrokenBy(g.brokenBy, g.cause)
}
