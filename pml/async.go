package pml

import (
	"slices"
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
)

// A helper is the goroutine that makes progress while its rank is away. It never
// becomes the poller, so a goroutine that comes back to wait does not queue
// behind it; the helper just stops.
type asyncProgress struct {
	busy    bool
	stopped bool
	done    chan struct{}
}

// linger is how long the helper polls a transfer that has stopped moving.
const linger = 200 * time.Microsecond

func (e *Engine) progressLoop() {
	defer close(e.async.done)
	for timeout, more := time.Duration(0), true; more; {
		e.self.AwaitProgressWork(timeout)
		if e.self.Serve(e.report); e.self.Released() {
			e.cancelLeaving()
		}
		timeout, more = e.progressAsync(timeout)
	}
}

// progressAsync polls for as long as that achieves something. It returns how long to
// sleep before looking again, which is zero unless a peer must be nudged again.
func (e *Engine) progressAsync(timeout time.Duration) (next time.Duration, more bool) {
	e.pool.Lock()
	defer e.pool.Unlock()
	e.async.busy = true
	defer func() { e.async.busy = false }()

	for last := host.Now(); !e.pool.Polled() && !e.async.stopped; {
		moved := e.poll()
		if now := host.Now(); moved {
			last, timeout = now, 0
		} else if (!e.transferring() || now-last > linger) && e.armAsync() {
			if e.pool.Unattended() {
				next = e.wakeBeforeSleep(timeout)
			}
			break
		}
		e.pool.Unlock()
		if cpu, ok := e.self.LentCPU(); ok {
			host.MoveTo(cpu)
		}
		if !moved {
			e.idler.yield()
		}
		e.pool.Lock()
	}
	// A peer goes on nudging until it sees that we have read its offers.
	for _, p := range e.polled {
		p.returnCredit()
	}
	return next, !e.async.stopped
}

// armAsync has senders wake the helper if the rank has requests that nobody
// waits for. It reports false if there is work already.
func (e *Engine) armAsync() bool {
	if !e.pool.Unattended() {
		return true
	}
	// order(wake): announce, then look.
	e.self.MarkAway()
	return e.recheck()
}

// rest is called as a goroutine leaves such requests behind. Small steps it
// takes itself, which is cheaper than waking a thread.
func (e *Engine) handOff(mayPoll bool) bool {
	if e.async.busy {
		return true
	}
	if mayPoll && !e.transferring() && e.poll() {
		return false
	}
	if !e.armAsync() || e.needsPeers() {
		e.self.WakeProgress()
	}
	return true
}

// transferring reports whether a payload or a backlog is on its way to or from a peer.
func (e *Engine) transferring() bool {
	return len(e.blocked) != 0 || slices.ContainsFunc(e.known, func(p *peer) bool { return p.transfers != 0 })
}
