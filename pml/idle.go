package pml

import (
	"runtime"
	"time"

	private "go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/job"
)

// How a goroutine waits. Each stage costs more to leave and less to stay in.
const (
	// Spinning answers within a cache miss. It is skipped when the ranks that
	// are awake outnumber the CPUs, since the peer may need this one.
	briefSpins = 64
	spinFor    = 5 * time.Microsecond
	// A wait for many requests first pauses once for each, which is less than they take to
	// arrive. Polling right behind a sender would stall its every store.
	maxHoldOff = 48
	// Yielding answers within a system call, and lets a peer on this CPU run.
	briefYields      = 8
	yieldsBeforeWake = 48 // by then a peer that we need may be computing, so we wake its progress goroutine
	maxYields        = 256
	// A yield this long gave the CPU to something that computes, for a whole time slice. A
	// sleeper would have been woken ahead of it, so we stop yielding for a while, and for
	// longer each time that it happens again.
	longYield  = time.Millisecond
	turn       = 250 * time.Microsecond // a yield may also take this long for each rank on the CPU
	minPenalty = time.Millisecond
	maxPenalty = time.Second
	// A sleeper that needs a peer wakes it again after a timeout in this range.
	minTimeout = time.Millisecond
	maxTimeout = 100 * time.Millisecond
)

type stage uint8

const (
	spinning stage = iota
	yielding
	sleeping
)

// An idler is the state with which the poller waits, without the lock. Only the poller
// uses its fields, except for the atomic ones and those that never change.
type idler struct {
	self       *job.Member
	job        *job.Job
	cpuPerRank bool // there is a CPU for every rank
	longYield  time.Duration
	inProcess  bool
	soleP      bool // GOMAXPROCS is 1, so other goroutines run only if we yield to them

	cpu preferredCPU

	stage       stage
	holdOff     int // pauses before the first look
	watches     []watch
	interrupted private.Bool
	timeout     time.Duration // the timeout of the next sleep, or 0

	yields   int
	noYields private.Duration // the time until which we do not yield
	penalty  private.Duration
}

func (d *idler) init(self *job.Member) {
	j := self.Job()
	d.self, d.inProcess = self, j.InProcess()
	d.cpu.init(self)
	d.soleP = runtime.GOMAXPROCS(0) == 1
	d.job, d.cpuPerRank = j, !j.Crowded() && j.Config.Ranks > 1
	d.longYield = max(longYield, turn*time.Duration(j.Config.Ranks/max(j.Config.CPUs, 1)))
}

// spins reports whether the peer that we wait for is likely to have a CPU.
func (d *idler) spins() bool {
	return d.cpuPerRank || d.job.Config.CPUs > 1 && d.job.Config.Ranks > 1 && d.job.Active() <= d.job.Config.CPUs
}

func (d *idler) interrupt() {
	d.interrupted.Store(true)
	d.self.Wake()
}

func (d *idler) changed() bool {
	for _, w := range d.watches {
		if w.changed() {
			return true
		}
	}
	return d.interrupted.Load()
}

// idle returns when something has changed or its stage is over.
func (d *idler) idle() {
	switch d.stage {
	case spinning:
		if !d.spin() {
			d.stage = yielding
		}
	case yielding:
		if !d.keepYielding() {
			d.stage = sleeping
		}
	case sleeping:
		d.self.Sleep(d.timeout)
		d.self.MarkAwake()
	}
}

// spinOn spins or yields briefly until one word changes, and reports whether it did.
// Most waits end here, before they have cost a request. Any goroutine may call it.
func (d *idler) spinOn(w watch) bool {
	if !d.spins() {
		now := host.Now()
		for i := 0; i < briefYields && !w.changed() && d.timedYield(&now); {
			i++
		}
		return w.changed()
	}
	for range briefSpins {
		if w.changed() {
			return true
		}
		host.Pause()
	}
	return false
}

func (d *idler) spin() bool {
	for range d.holdOff {
		host.Pause()
	}
	for deadline := time.Duration(0); ; {
		for range 16 {
			if d.changed() {
				return true
			}
			host.Pause()
		}
		if now := host.Now(); deadline == 0 {
			deadline = now + spinFor
		} else if now > deadline {
			return false
		}
	}
}

func (d *idler) keepYielding() bool {
	for now := host.Now(); d.yields < maxYields && d.timedYield(&now); {
		if d.yields++; d.changed() || d.yields == yieldsBeforeWake {
			return true
		}
	}
	return false
}

// timedYield yields and advances *now, unless yields have lately been long. Any
// goroutine may call it.
func (d *idler) timedYield(now *time.Duration) bool {
	before, since := *now, *now-d.noYields.Load()
	if since < 0 {
		return false
	}
	d.cpu.moveBack(d.job, before)
	d.yield()
	if *now = host.Now(); *now-before > d.longYield {
		penalty := d.penalty.Load()
		if since > 8*d.longYield+penalty {
			penalty = 0
		}
		penalty = min(max(4*penalty, minPenalty), maxPenalty)
		d.penalty.Store(penalty)
		d.cpu.avoid(*now + penalty)
		d.noYields.Store(*now + penalty)
	}
	return true
}

// yield may be called by any goroutine.
func (d *idler) yield() {
	if d.inProcess || d.soleP {
		host.Gosched()
	}
	if !d.inProcess {
		host.Yield()
	}
}
