package pml

import (
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
)

// A tester is the recent history of tests that failed.
type tester struct {
	misses              int // in quick succession
	lastMiss, lastNudge time.Duration
}

// missed gives a loop of tests the manners of a wait: it nudges the peers that
// it needs, and reports whether it should yield. Tests that have real work
// between them never yield.
func (e *Engine) missed() bool {
	const (
		tightLoop  = 5 * time.Microsecond
		nudgeEvery = 200 * time.Microsecond
	)
	t, now := &e.tester, host.Now()
	if now-t.lastNudge > nudgeEvery {
		t.lastNudge = now
		e.nudgePeers(0)
	}
	if t.misses++; now-t.lastMiss > tightLoop {
		t.misses = 0
	}
	t.lastMiss = now
	return t.misses > glanceSpins || !e.idler.spins() && t.misses > 1
}
