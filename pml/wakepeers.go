package pml

import (
	"slices"
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
)

// needsPoll reports whether an operation of ours cannot advance until p polls.
func (p *peer) needsPoll() bool {
	return p.blocked || p.transfers != 0 || p.unmatched != 0 && !p.out.Drained()
}

// needsPeers reports whether wakePeers would find a peer to wake.
func (e *Engine) needsPeers() bool {
	return slices.ContainsFunc(e.known, (*peer).needsPoll) || !e.self.Stalled().Empty(len(e.peers))
}

// wakePeers wakes the progress goroutine of every peer that must poll before an
// operation of ours can advance, or that has a backlog for us. It reports whether
// there was one.
//
// A wait that is still young sets early, and calls again before it sleeps. It skips a
// peer in mid-transfer, which is polling or has asked to be woken. Waking a thread
// there would delay that peer for so long that it would wake ours in turn.
func (e *Engine) wakePeers(early bool) bool {
	if e.failure != nil || !e.needsPeers() {
		return false
	}
	for _, p := range e.known {
		if p.needsPoll() {
			e.wakePeer(p.rank, early)
		}
	}
	for rank := range e.self.Stalled().Below(len(e.peers)) {
		e.wakePeer(rank, early)
	}
	return true
}

func (e *Engine) wakePeer(rank int, early bool) {
	m := e.job.Member(rank)
	// If every CPU has a rank, lend ours, on which we only wait. Otherwise the progress
	// goroutine would take turns with its own rank's computation.
	if config := &e.job.Config; e.pool.Polled() && config.Ranks >= config.CPUs && !e.job.InProcess() {
		m.LendCPU(host.CurrentCPU())
	}
	if p := e.peers[rank]; !early || p == nil || p.transfers == 0 {
		m.WakeProgress()
	}
}

// wakeBeforeSleep calls wakePeers and returns the timeout for the sleep that follows:
// twice the last one, within bounds, or zero for none if no peer is needed.
func (e *Engine) wakeBeforeSleep(last time.Duration) time.Duration {
	if !e.wakePeers(false) {
		return 0
	}
	return min(max(2*last, minTimeout), maxTimeout)
}

// A testLoop is the recent history of Test calls that found nothing complete.
type testLoop struct {
	misses             int // in quick succession
	lastMiss, lastWake time.Duration
}

// missed follows a Test that found nothing, and makes a loop of them behave like a wait:
// it wakes the peers that it needs, and reports whether the caller should yield. Tests
// that have real work between them never yield.
func (e *Engine) missed() bool {
	const (
		tightLoop = 5 * time.Microsecond
		wakeEvery = 200 * time.Microsecond
	)
	t, now := &e.testLoop, host.Now()
	if now-t.lastWake > wakeEvery {
		t.lastWake = now
		e.wakePeers(false)
	}
	if t.misses++; now-t.lastMiss > tightLoop {
		t.misses = 0
	}
	t.lastMiss = now
	// Without preemption every failed test must yield, or nothing else would ever run.
	return !host.Preemptive || t.misses > briefSpins || !e.idler.spins() && t.misses > 1
}
