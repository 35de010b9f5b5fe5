package pml

import (
	"slices"
	"time"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/overlay"
)

// A storePath is how a sender copies a long payload into the segment. AMD's cores share a
// cache only within a group. Between groups a line moves twice as fast through memory as from cache
// to cache, and within one less than half as fast. Ranks migrate, so the sender times its copies.
// A contiguous rendezvous needs no such choice, since between groups it goes through the kernel.
type storePath uint8

const (
	cached storePath = iota
	nonTemporal
)

const (
	// A payload of up to this size is always cached.
	maxUntimed = 16 << 10
	// One copy is timed in so many bytes.
	timedEvery = 512 << 10
	// nonTemporalHandicap stands for the receiver's reads from memory, which the sender cannot time.
	nonTemporalHandicap = 2.5
)

// copyIn copies a part of buf to the segment, for p to copy out.
func (e *Engine) copyIn(p *peer, dst []byte, t *datatype.Type, buf, part []byte) {
	n := len(part)
	if n <= maxUntimed || !overlay.IsAMD || t.Map == nil && n < len(buf) || p.stores.staysCached(n) {
		t.Load(dst, buf, part)
		return
	}
	if t.Map != nil { // packed apart, since that is no part of the time that counts
		e.staging = slices.Grow(e.staging[:0], n)[:n]
		t.Load(e.staging, buf, part)
		part = e.staging
	}
	p.stores.run(n, host.Now, func(path storePath) {
		if path == cached {
			overlay.Copy(dst, part)
		} else {
			overlay.Stream(dst, part)
		}
	})
}

// A storeTuner chooses the store path for payloads to one peer.
type storeTuner struct {
	contest contest[storePath]
	untimed int // bytes since the last timed copy
}

// staysCached counts a copy of n bytes, and reports whether it is cached and untimed. Any other is
// for run to make.
func (t *storeTuner) staysCached(n int) bool {
	t.untimed += n
	return t.untimed < timedEvery && t.contest.current == cached
}

// run calls store, which copies n bytes by the path that it is given.
func (t *storeTuner) run(n int, clock func() time.Duration, store func(storePath)) {
	if t.untimed < timedEvery {
		store(t.contest.current)
		return
	}
	began := clock()
	path := t.contest.choose(began)
	store(path)
	t.contest.learn(path, n, clock()-began, nonTemporalHandicap)
	t.untimed = 0
}
