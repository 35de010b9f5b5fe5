package request

import (
	"runtime"
	"slices"
	"time"

	"github.com/shmrun/shmrun/internal/host"
	"github.com/shmrun/shmrun/internal/progress"
	"github.com/shmrun/shmrun/internal/site"
)

// A waiter is a goroutine that waits for some of its slots.
type waiter struct {
	call       string
	slots      []*Slot
	need       int // completions until it is satisfied
	any        bool
	wake       chan struct{}
	parked     bool
	prev, next *waiter

	// Filled in only once the wait has become a long one.
	since time.Duration
	stack site.Stack
}

// waiterList is the parked waiters, oldest first.
type waiterList struct{ first, last *waiter }

func (l *waiterList) push(w *waiter) {
	w.prev, w.next, w.parked = l.last, nil, true
	if l.last != nil {
		l.last.next = w
	} else {
		l.first = w
	}
	l.last = w
}

func (l *waiterList) remove(w *waiter) {
	if w.prev != nil {
		w.prev.next = w.next
	} else {
		l.first = w.next
	}
	if w.next != nil {
		w.next.prev = w.prev
	} else {
		l.last = w.prev
	}
	w.parked = false
}

// Await returns r's result. Like sync.Cond's Wait, it lets go of the lock while
// it waits. The call's name is for reports.
func (p *Pool) Await(r Request, call string) (Status, error) {
	if r.live() && r.slot.state != complete {
		p.await([]Request{r}, call, false)
	}
	return p.collect(r)
}

// WaitIn is r.Wait as a part of the named call. It takes the lock.
func (p *Pool) WaitIn(r Request, call string) (Status, error) {
	p.Lock()
	defer p.Unlock()
	return p.Await(r, call)
}

// await returns when all of rs, or any one, are complete or null.
func (p *Pool) await(rs []Request, call string, anyOne bool) {
	w := p.spare
	if w == nil {
		w = &waiter{wake: make(chan struct{}, 1)}
	} else {
		p.spare = w.next
	}
	for _, r := range rs {
		if s := r.slot; r.live() && s.state != complete {
			s.waiters = append(s.waiters, w)
			w.slots = append(w.slots, s)
		}
	}
	w.call, w.any, w.need, w.since = call, anyOne, len(w.slots), 0
	if anyOne {
		w.need = min(w.need, 1)
	}

	for w.need > 0 {
		if p.poller == nil {
			p.poller = w
			p.drive(w)
			p.poller = nil
		} else {
			p.park(w)
		}
	}
	// Whoever leaves with the poller's place empty wakes a successor. If that
	// one turns out to be satisfied, it comes here and does the same.
	if p.poller == nil && p.parked.first != nil {
		p.unpark(p.parked.first)
	}

	if anyOne {
		for _, s := range w.slots {
			s.waiters = slices.DeleteFunc(s.waiters, func(other *waiter) bool { return other == w })
		}
	}
	w.slots = w.slots[:0]
	w.next, p.spare = p.spare, w
}

// drive polls until w is satisfied.
func (p *Pool) drive(w *waiter) {
	for fresh := true; ; {
		moved := p.driver.Poll() || len(p.ready) != 0 && !p.running
		if p.runHooks(); w.need <= 0 {
			return
		}
		pause := progress.NoPause
		if !moved && !p.roused {
			pause = p.driver.Arm(fresh)
		}
		if pause == progress.LongPause {
			w.stamp()
		}
		roused := p.roused
		fresh, p.roused, p.idling = moved || roused, false, pause != progress.NoPause
		p.Unlock()
		if pause != progress.NoPause {
			p.driver.Idle()
		} else if roused {
			runtime.Gosched() // those that we woke are queued behind us
		}
		p.Lock()
		if p.idling = false; w.need <= 0 {
			return
		}
	}
}

// poll is one turn of progress by a goroutine that is not the poller.
func (p *Pool) poll() bool {
	moved := p.driver.Poll()
	if moved {
		p.Interrupt()
	}
	p.runHooks()
	return moved
}

func (w *waiter) stamp() {
	if w.since == 0 {
		w.since = host.Now()
		w.stack.Capture()
	}
}

func (p *Pool) park(w *waiter) {
	w.stamp()
	p.parked.push(w)
	p.Unlock()
	<-w.wake
	p.Lock()
}

func (p *Pool) unpark(w *waiter) {
	p.parked.remove(w)
	p.roused = p.poller != nil
	w.wake <- struct{}{}
}

// signal tells a slot's waiters that it is complete or null.
func (p *Pool) signal(s *Slot) {
	for _, w := range s.waiters {
		switch w.need--; {
		case w.need > 0:
		case w.parked:
			p.unpark(w)
		case w == p.poller:
			p.Interrupt()
		}
	}
	s.waiters = s.waiters[:0]
}
