package pml

import (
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
	// A process with a CPU to itself goes on yielding for this long, unless it has peers to wake. An idle
	// CPU takes hundreds of microseconds to come back from a deep sleep, or from a virtual machine's host.
	patience = 5 * time.Millisecond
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
	yielder
	cpuPerRank bool // there is a CPU for every rank

	stage        stage
	holdOff      int // pauses before the first look
	watches      []watch
	interrupted  private.Bool
	timeout      time.Duration // the timeout of the next sleep, or 0
	yields       int
	patientUntil time.Duration // zero until the first yields have run out
}

func (d *idler) init(self *job.Member) {
	d.yielder.init(self)
	d.cpuPerRank = !d.job.Crowded() && d.job.Config.Ranks > 1
}

// yieldsOn reports whether a poller whose yields have run out is to have more.
func (d *idler) yieldsOn() bool {
	if !d.cpuPerRank || d.job.InProcess() || d.yields != maxYields {
		return false
	}
	now := host.Now()
	if d.patientUntil == 0 {
		d.patientUntil = now + patience
	}
	return now < d.patientUntil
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
		d.sleep(d.timeout)
		d.self.MarkAwake()
	}
}

// spinOn spins or yields briefly until one word changes, and reports whether it did.
// Most waits end here, before they have cost a request. Any goroutine may call it.
func (d *idler) spinOn(w watch) bool {
	if !d.spins() {
		now := host.SystemClock()
		for i := 0; i < briefYields && !w.changed() && d.tryYield(&now); {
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
	for now := host.SystemClock(); d.yields < maxYields && d.tryYield(&now); {
		if d.yields++; d.changed() || d.yields == yieldsBeforeWake {
			return true
		}
	}
	return false
}
