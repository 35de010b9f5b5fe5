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
type way uint8

const (
	pipeline way = iota
	kernel
	ways
)

const (
	// minContested is the size below which a system call never pays.
	minContested = 32 << 10
	// A trial is this many bursts, since the first finds the caches as the other
	// way left them, or has page faults to pay.
	trialBursts = 3
	// handicap is what the kernel must win by. The holder is timed more often, so
	// has the better record; of the two, fragments are the safer one to stay with.
	handicap = 1.15
	// The loser gets another trial when the time that it is expected to lose is
	// one part in trialShare of that since its last, or after trialEvery bursts.
	trialShare = 100
	trialEvery = 1024
)

// A timing is what we know of the ways from one peer. Transfers that overlap are
// one burst: they go the same way, and are timed together. Our sends to that peer
// prolong it, or a way would win by hurrying its receive at their expense.
type timing struct {
	contests [5]contest // by the size of a burst's first transfer

	contest *contest // the burst's; nil between bursts
	way     way
	began   time.Duration
	bytes   int
}

// begin returns the way for a transfer of n bytes.
func (t *timing) begin(n int, clock func() time.Duration) way {
	if t.contest == nil {
		t.contest = &t.contests[min((bits.Len(uint(n/minContested))-1)/2, len(t.contests)-1)]
		t.began = clock()
		t.way, t.bytes = t.contest.choose(t.began), 0
	}
	t.bytes += n
	return t.way
}

// end is called when no transfer with the peer is left, in either direction.
func (t *timing) end(clock func() time.Duration) {
	if t.contest != nil {
		t.contest.learn(t.way, t.bytes, clock()-t.began)
		t.contest = nil
	}
}

// A contest is between the ways, for one class of sizes.
type contest struct {
	costs     [ways]float64 // nanoseconds a byte
	bytes     int           // in the last burst
	holder    way
	bursts    int // since the last trial began
	lastTrial time.Duration
	warm      bool // the first holder has been timed
}

func (c *contest) choose(now time.Duration) way {
	challenger := 1 - c.holder
	if !c.warm {
		if c.bursts++; c.bursts <= trialBursts {
			return c.holder
		}
		c.warm, c.bursts = true, trialEvery
	}
	if c.bursts >= trialBursts {
		if c.costs[challenger] != 0 && c.costs[challenger] < c.costs[c.holder] {
			c.holder, challenger = challenger, c.holder
		}
		loss := max(c.costs[challenger]-c.costs[c.holder], c.costs[c.holder]/8) * float64(trialBursts*c.bytes)
		if c.bursts >= trialEvery || float64(now-c.lastTrial) > trialShare*loss && c.bursts >= 8*trialBursts {
			c.bursts, c.lastTrial, c.costs[challenger] = 0, now, 0
		}
	}
	if c.bursts++; c.bursts <= trialBursts {
		return challenger
	}
	return c.holder
}

// learn believes a short time at once, since noise only adds, and a long one by
// degrees.
func (c *contest) learn(w way, bytes int, took time.Duration) {
	cost, sample := &c.costs[w], float64(took)/float64(bytes)
	if w == kernel {
		sample *= handicap
	}
	if c.bytes = bytes; *cost == 0 || sample < *cost {
		*cost = sample
	} else {
		*cost += (min(sample, 1.5**cost) - *cost) / 8
	}
}
