package pml

import (
	"iter"
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/job"
)

// needs reports whether something of ours cannot move until p polls.
func (e *Engine) needs(p *peer) bool {
	return p.blocked || p.transfers != 0 || p.unmatched != 0 && !p.out.Drained()
}

func (e *Engine) needsAnyone() bool {
	for _, p := range e.known {
		if e.needs(p) {
			return true
		}
	}
	return !e.self.Stalled().Empty(len(e.peers))
}

// needed yields the peers that we need, and those that hold records for us.
func (e *Engine) needed() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, p := range e.known {
			if e.needs(p) && !yield(p.rank) {
				return
			}
		}
		e.self.Stalled().Below(len(e.peers))(yield)
	}
}

// wakePeers wakes the helpers of the needed peers. It returns how long to wait before
// doing so again, given how long the last wait was, or zero if there were none.
func (e *Engine) wakePeers(timeout time.Duration) time.Duration {
	if e.failure != nil || !e.needsAnyone() {
		return 0
	}
	for rank := range e.needed() {
		m := e.job.Member(rank)
		e.lendCPU(m)
		m.WakeProgress()
	}
	return min(max(2*timeout, minTimeout), maxTimeout)
}

// wakePeersEarly is wakePeers for a wait that is still young, and will nudge again before
// it sleeps. It spares a peer in mid-transfer, who is polling or has asked to be rung.
// Waking a thread there holds that peer up for so long that it would nudge us in turn.
func (e *Engine) wakePeersEarly() {
	if e.failure != nil {
		return
	}
	for rank := range e.needed() {
		m := e.job.Member(rank)
		e.lendCPU(m)
		if p := e.peers[rank]; p == nil || p.transfers == 0 {
			m.WakeProgress()
		}
	}
}

// invite offers a waiting caller's CPU to a peer's helper, if every CPU has a rank.
// Otherwise the helper would take turns with the computation that it stands in for.
func (e *Engine) lendCPU(m *job.Member) {
	if config := &e.job.Config; e.pool.Polled() && config.Ranks >= config.CPUs && !e.job.InProcess() {
		m.LendCPU(host.CurrentCPU())
	}
}

// A tester is the recent history of tests that failed.
type testLoop struct {
	misses             int // in quick succession
	lastMiss, lastWake time.Duration
}

// missed gives a loop of tests the manners of a wait: it nudges the peers that
// it needs, and reports whether it should yield. Tests that have real work
// between them never yield.
func (e *Engine) missed() bool {
	const (
		tightLoop = 5 * time.Microsecond
		wakeEvery = 200 * time.Microsecond
	)
	t, now := &e.testLoop, host.Now()
	if now-t.lastWake > wakeEvery {
		t.lastWake = now
		e.wakePeers(0)
	}
	if t.misses++; now-t.lastMiss > tightLoop {
		t.misses = 0
	}
	t.lastMiss = now
	// Without preemption every failed test must yield, or nothing else would ever run.
	return !host.Preemptive || t.misses > briefSpins || !e.idler.spins() && t.misses > 1
}
