//go:build mpi

package sysmpi

import (
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
)

// asyncProgress is the state of the progress goroutine, which polls while the program is
// outside any call. It never becomes the pool's poller, so a goroutine that starts to
// wait simply takes over.
type asyncProgress struct {
	backoff
	begun uint64 // Transport.begun, at its last poll
	busy  bool
	quit  bool
	wake  chan struct{}
}

// asyncEvery is how often the progress goroutine polls without being woken.
const asyncEvery = 5 * time.Millisecond

func (t *Transport) startAsyncProgress() {
	t.async.wake = make(chan struct{}, 1)
	go func() {
		for tick := time.Tick(asyncEvery); t.pollWhileAway(); {
			select {
			case <-tick:
			case <-t.async.wake:
			}
		}
	}()
}

func (h *asyncProgress) wakeUp() {
	select {
	case h.wake <- struct{}{}:
	default:
	}
}

// pollWhileAway polls for as long as something moves, a payload may be moving, or there
// are requests that must advance. It reports false once the goroutine is to exit.
func (t *Transport) pollWhileAway() bool {
	t.pool.Lock()
	t.async.busy = true
	t.drainOnNextPoll()
	for h := &t.async; !t.pool.Polled() && !h.quit; {
		moved := t.poll()
		next := h.pause(host.Now(), moved || h.begun != t.begun, t.moving)
		if h.begun = t.begun; !moved && !t.pool.Unattended() && (t.moving == 0 || next.sleep != 0) {
			break
		}
		t.pool.Unlock()
		next.take()
		t.pool.Lock()
	}
	more := !t.async.quit
	t.async.busy = false
	t.pool.Unlock()
	return more
}
