package job

import (
	"sync/atomic"
	"time"

	"github.com/shmrun/shmrun/shm"
)

// A parking is a futex for goroutine ranks, which must sleep in Go's scheduler. A nil
// *parking uses the kernel's futex.
type parking struct {
	woken chan struct{}
	timer *time.Timer // the one sleeper's, kept so that a sleep allocates nothing
}

func newParking() *parking {
	p := &parking{make(chan struct{}, 1), time.NewTimer(0)}
	p.timer.Stop()
	return p
}

func (p *parking) sleep(word *atomic.Uint32, seen uint32, timeout time.Duration) {
	switch {
	case word.Load() != seen:
	case p == nil:
		shm.Sleep(word, seen, timeout)
	case timeout <= 0:
		<-p.woken
	default:
		p.timer.Reset(timeout)
		select {
		case <-p.woken:
			p.timer.Stop()
		case <-p.timer.C:
		}
	}
}

func (p *parking) wake(word *atomic.Uint32) {
	if p == nil {
		shm.Wake(word)
		return
	}
	select {
	case p.woken <- struct{}{}:
	default:
	}
}
