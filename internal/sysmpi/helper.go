//go:build mpi

package sysmpi

import (
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
)

// A helper is the goroutine that polls while its rank is away. It never becomes
// the pool's poller, so a goroutine that comes back to wait just takes over.
type helper struct {
	pace
	begun     uint64 // Transport.begun, at its last poll
	busy      bool
	dismissed bool
	wake      chan struct{}
}

// helpEvery is how often the helper looks for work that nobody has told it of.
const helpEvery = 5 * time.Millisecond

func (t *Transport) startHelper() {
	t.helper.wake = make(chan struct{}, 1)
	go func() {
		for tick := time.Tick(helpEvery); t.standIn(); {
			select {
			case <-tick:
			case <-t.helper.wake:
			}
		}
	}()
}

func (h *helper) rouse() {
	select {
	case h.wake <- struct{}{}:
	default:
	}
}

// standIn polls for as long as something moves, a payload may be moving, or there
// are requests that must advance. It reports false once the helper is dismissed.
func (t *Transport) standIn() bool {
	t.pool.Lock()
	t.helper.busy = true
	t.sweepNext()
	for h := &t.helper; !t.pool.Polled() && !h.dismissed; {
		moved := t.poll()
		next := h.pause(host.Now(), moved || h.begun != t.begun, t.moving)
		if h.begun = t.begun; !moved && !t.pool.Unattended() && (t.moving == 0 || next.nap != 0) {
			break
		}
		t.pool.Unlock()
		next.take()
		t.pool.Lock()
	}
	more := !t.helper.dismissed
	t.helper.busy = false
	t.pool.Unlock()
	return more
}
