package pml

import (
	"math/bits"
	"time"

	"github.com/shmrun/shmrun/internal/host"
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
	// kernelPart is the time of a shared copy as a part of one side's doing it all.
	// It is over a half because the sides start, and end, apart.
	kernelPart = 0.7
	// warmUp transfers alternate, until page faults have stopped telling.
	warmUp = 6
	// Of the winner's transfers, one in timeEvery is timed, or all if they are so
	// long that the clock costs nothing.
	timeEvery   = 8
	alwaysTimed = 512 << 10
	// The loser gets another trial when the time that it is expected to lose is
	// one part in trialShare of that since its last, or after trialEvery transfers.
	trialShare = 200
	trialEvery = 512
)

// contests has one for each class of sizes.
type contests [5]contest

func (cs *contests) of(n int) *contest {
	return &cs[min((bits.Len(uint(n/minContested))-1)/2, len(cs)-1)]
}

// A contest is what is known of the ways, for one peer and one class of sizes.
type contest struct {
	costs      [ways]cost
	transfers  int
	sinceTrial int
	lastTrial  time.Duration
}

// choose returns the way for the next transfer, and the meter to run on it.
func (c *contest) choose(n int, now time.Duration) (way, meter) {
	c.transfers++
	c.sinceTrial++
	times := [ways]cost{pipeline: c.costs[pipeline], kernel: c.costs[kernel] * kernelPart}
	winner := pipeline
	if times[kernel] != 0 && times[kernel] < times[pipeline] {
		winner = kernel
	}
	chosen, loss := winner, time.Duration(cost(n)*max(times[1-winner]-times[winner], times[winner]/8))
	switch {
	case c.transfers <= warmUp:
		chosen, c.lastTrial = way(c.transfers)%ways, now
	case c.sinceTrial >= trialEvery || now-c.lastTrial > trialShare*loss && c.sinceTrial > timeEvery:
		chosen, c.sinceTrial, c.lastTrial = 1-winner, 0, now
	case n < alwaysTimed && c.transfers%timeEvery != 0:
		return chosen, meter{}
	}
	return chosen, meter{cost: &c.costs[chosen]}
}

// A cost is the nanoseconds that we take to copy a byte, or zero if unknown.
type cost float64

// learn believes a low sample at once, since noise only adds, and a high one by
// degrees.
func (c *cost) learn(sample cost) {
	if *c == 0 || sample < *c {
		*c = sample
	} else {
		*c += (min(sample, 2**c) - *c) / 3
	}
}

// A meter times our part in one transfer. The zero meter does nothing.
type meter struct {
	cost  *cost
	spent time.Duration
	bytes int
}

func (m *meter) start() time.Duration {
	if m.cost == nil {
		return 0
	}
	return host.Now()
}

func (m *meter) stop(start time.Duration, bytes int) {
	if m.cost != nil {
		m.spent, m.bytes = m.spent+host.Now()-start, m.bytes+bytes
	}
}

func (m *meter) finish() {
	if m.bytes != 0 {
		m.cost.learn(cost(m.spent) / cost(m.bytes))
	}
	*m = meter{}
}
