//go:build mpi

package sysmpi

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/host"
)

// These set the pause between polls, according to the time since anything last moved.
const (
	spinInCFor = 3 * time.Microsecond  // a receive that is the only operation spins inside C
	spinFor    = 10 * time.Microsecond // no pause
	yieldFor   = time.Millisecond      // it yields, in case the peer needs this CPU
	// The library moves a payload only while it is polled, and shows no progress until
	// the end. So each byte in flight postpones sleeping, as if it moved at 100 MB/s.
	yieldPerByte = 10 * time.Nanosecond
	// After that it sleeps, for a fraction of the time already waited. It spins after
	// each sleep, since one poll drains only a few packets.
	sleepShare = 16
	maxSleep   = time.Millisecond
)

// A backoff is the history of one wait.
type backoff struct {
	moved     time.Duration // when anything last moved
	spinUntil time.Duration
	slept     bool // in the last pause
}

// A pause is what to do before the next poll. The zero pause is nothing.
type pause struct {
	yield bool
	sleep time.Duration
}

// pause returns what to do after a poll, given whether anything moved and how many bytes
// are in flight.
func (p *backoff) pause(now time.Duration, moved bool, bytes int) pause {
	if moved {
		p.moved = now
	}
	if moved || p.slept {
		p.spinUntil, p.slept = now+spinFor, false
	}
	switch waited := now - p.moved; {
	case now < p.spinUntil:
		return pause{}
	case waited < yieldFor+time.Duration(bytes)*yieldPerByte:
		return pause{yield: true}
	default:
		p.slept = true
		return pause{sleep: min(waited/sleepShare, maxSleep)}
	}
}

func (p pause) take() {
	switch {
	case p.yield:
		yield()
	case p.sleep != 0:
		runtime.Gosched() // or goroutines queued on this P would wait for the runtime to notice
		// Go's timers would round it up to a millisecond. A signal only ends it early.
		sleep := unix.NsecToTimespec(int64(p.sleep))
		_ = unix.Nanosleep(&sleep, nil)
	default:
		host.Pause()
	}
}

// soleP is set if other goroutines run only when this one yields, as when the launcher
// has bound the rank to one CPU.
var soleP = runtime.GOMAXPROCS(0) == 1

func yield() {
	if soleP {
		runtime.Gosched()
	}
	host.Yield()
}
