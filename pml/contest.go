package pml

import "time"

const (
	// A trial of a path lasts this many bursts, because the first one finds the caches as
	// the other path left them, or takes page faults.
	trialBursts = 3
	// The slower path gets another trial once that is expected to waste no more than
	// 1/trialFraction of the time since its last, or after trialEvery bursts.
	trialFraction = 200
	trialEvery    = 1024
	// One trial can be spoilt by page faults or by a busy neighbour. So the first few come
	// sooner: after this many bursts, and then twice as many each time that the result stands.
	firstRetrial = 8 * trialBursts
)

// A contest finds the faster of two paths, numbered 0 and 1, by timing real bursts of data. It
// starts on path 0, and now and then gives the slower one a trial, since the machine changes.
type contest[Path ~uint8] struct {
	costs     [2]float64 // nanoseconds a byte
	bytes     int        // in the last burst
	current   Path
	bursts    int // since the last trial began
	lastTrial time.Duration
	patience  int  // the most bursts between two trials
	warm      bool // the initial path has been timed
}

// choose returns the path for the next burst: the current one, or the other during a
// trial. After a trial the faster becomes the current path.
func (c *contest[Path]) choose(now time.Duration) Path {
	other := 1 - c.current
	if !c.warm {
		if c.bursts++; c.bursts <= trialBursts {
			return c.current
		}
		c.warm, c.bursts, c.patience = true, trialEvery, firstRetrial/2
	}
	if c.bursts >= trialBursts {
		if c.costs[other] != 0 && c.costs[other] < c.costs[c.current] {
			c.current, other, c.patience = other, c.current, firstRetrial
		}
		// Beyond its own bursts, a trial costs about one more, to bring the caches back.
		loss := (trialBursts*max(c.costs[other]-c.costs[c.current], 0) + c.costs[c.current]) * float64(c.bytes)
		if c.bursts >= c.patience || float64(now-c.lastTrial) > trialFraction*loss && c.bursts >= firstRetrial {
			c.bursts, c.lastTrial, c.costs[other] = 0, now, 0
			c.patience = min(2*c.patience, trialEvery)
		}
	}
	if c.bursts++; c.bursts <= trialBursts {
		return other
	}
	return c.current
}

// learn records a burst's time. A shorter time replaces the estimate, since noise only
// adds. A longer one moves it gradually. The handicap multiplies the times of path 1.
func (c *contest[Path]) learn(path Path, bytes int, took time.Duration, handicap float64) {
	cost, sample := &c.costs[path], float64(took)/float64(bytes)
	if path == 1 {
		sample *= handicap
	}
	if c.bytes = bytes; *cost == 0 || sample < *cost {
		*cost = sample
	} else {
		*cost += (min(sample, 1.5**cost) - *cost) / 8
	}
}
