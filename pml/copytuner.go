package pml

import (
	"math/bits"
	"time"
)

// A way is how a large payload moves between private memories. Through fragments
// each side copies all of it; through the kernel each copies half, more slowly.
// Which wins depends on the kernel and on whether the two cores share a cache, by
// a factor of three either way, and the second changes as ranks are moved. So a
// receiver times the real transfers from each peer.
type copyPath uint8

const (
	pipeline copyPath = iota
	kernel
	copyPaths
)

const (
	// minTuned is the size below which a system call never pays.
	minTuned = 32 << 10
	// A trial is this many bursts, since the first finds the caches as the other
	// way left them, or has page faults to pay.
	trialBursts = 3
	// handicap is what the kernel must win by. The holder is timed more often, so
	// has the better record; of the two, fragments are the safer one to stay with.
	handicap = 1.15
	// The loser gets another trial when the time that it is expected to lose is
	// one part in trialFraction of that since its last, or after trialEvery bursts.
	trialFraction = 100
	trialEvery    = 1024
)

// A timing is what we know of the ways from one peer. Transfers that overlap are
// one burst: they go the same way, and are timed together. Our sends to that peer
// prolong it, or a way would win by hurrying its receive at their expense.
type copyTuner struct {
	classes [5]sizeClass // by the size of a burst's first transfer

	class *sizeClass // the burst's; nil between bursts
	path  copyPath
	began time.Duration
	bytes int
}

// begin returns the way for a transfer of n bytes.
func (t *copyTuner) begin(n int, clock func() time.Duration) copyPath {
	if t.class == nil {
		t.class = &t.classes[min((bits.Len(uint(n/minTuned))-1)/2, len(t.classes)-1)]
		t.began = clock()
		t.path, t.bytes = t.class.choose(t.began), 0
	}
	t.bytes += n
	return t.path
}

// end is called when no transfer with the peer is left, in either direction.
func (t *copyTuner) end(clock func() time.Duration) {
	if t.class != nil {
		t.class.learn(t.path, t.bytes, clock()-t.began)
		t.class = nil
	}
}

// A contest is between the ways, for one class of sizes.
type sizeClass struct {
	costs     [copyPaths]float64 // nanoseconds a byte
	bytes     int                // in the last burst
	current   copyPath
	bursts    int // since the last trial began
	lastTrial time.Duration
	warm      bool // the first holder has been timed
}

func (c *sizeClass) choose(now time.Duration) copyPath {
	other := 1 - c.current
	if !c.warm {
		if c.bursts++; c.bursts <= trialBursts {
			return c.current
		}
		c.warm, c.bursts = true, trialEvery
	}
	if c.bursts >= trialBursts {
		if c.costs[other] != 0 && c.costs[other] < c.costs[c.current] {
			c.current, other = other, c.current
		}
		loss := max(c.costs[other]-c.costs[c.current], c.costs[c.current]/8) * float64(trialBursts*c.bytes)
		if c.bursts >= trialEvery || float64(now-c.lastTrial) > trialFraction*loss && c.bursts >= 8*trialBursts {
			c.bursts, c.lastTrial, c.costs[other] = 0, now, 0
		}
	}
	if c.bursts++; c.bursts <= trialBursts {
		return other
	}
	return c.current
}

// learn believes a short time at once, since noise only adds, and a long one by
// degrees.
func (c *sizeClass) learn(path copyPath, bytes int, took time.Duration) {
	cost, sample := &c.costs[path], float64(took)/float64(bytes)
	if path == kernel {
		sample *= handicap
	}
	if c.bytes = bytes; *cost == 0 || sample < *cost {
		*cost = sample
	} else {
		*cost += (min(sample, 1.5**cost) - *cost) / 8
	}
}
