package request

import (
	"github.com/shmrun/shmrun/internal/progress"
)

type state uint8

const (
	pending state = iota
	hooked        // has a result, which its hooks have yet to see
	complete
)

// A Slot is the place of one operation after another.
type Slot struct {
	// Work is the transport's record. It stays with the slot, to be reused.
	Work progress.Work

	pool       *Pool
	gen        uint64
	state      state
	disowned   bool // nobody will take the result
	background bool // must advance with nobody waiting
	status     Status
	err        error
	waiters    []*waiter
	hooks      []hook
	done       chan struct{}
	general    *progress.General
	parent     *Slot // the composite operation that this one is a part of
	next       *Slot // on the free list
}

// Request returns the handle on the slot's current operation.
func (s *Slot) Request() Request { return Request{s, s.gen} }

// Parent returns the slot of the operation that this one is a step of, or nil.
func (s *Slot) Parent() *Slot { return s.parent }

// Get returns a pending slot.
func (p *Pool) Get() *Slot {
	s := p.free
	if s == nil {
		return &Slot{pool: p}
	}
	p.free = s.next
	return s
}

// Complete gives a pending slot its result. The slot may be reused at once.
func (p *Pool) Complete(s *Slot, status Status, err error) {
	s.status, s.err = status, err
	if len(s.hooks) != 0 {
		s.state = hooked
		p.ready = append(p.ready, s)
		return
	}
	if s.background || s.disowned || s.done != nil {
		p.finish(s)
		return
	}
	if s.state = complete; len(s.waiters) != 0 {
		p.signal(s)
	}
}

// Done returns the request of an operation that succeeded as it began.
func (p *Pool) Done(status Status) Request {
	s := p.Get()
	s.status, s.state = status, complete
	return s.Request()
}

// Completed returns a request that already has its result. It takes the lock.
func (p *Pool) Completed(status Status, err error) Request {
	p.Lock()
	defer p.Unlock()
	s := p.Get()
	p.Complete(s, status, err)
	return s.Request()
}

func (p *Pool) finish(s *Slot) {
	s.state = complete
	if s.background {
		s.background = false
		p.background--
	}
	if s.done != nil {
		close(s.done)
		s.done = nil
	}
	if len(s.waiters) != 0 {
		p.signal(s)
	}
	if s.disowned {
		p.recycle(s)
	}
}

// collect takes the result of a request that is null or complete.
func (p *Pool) collect(r Request) (Status, error) {
	if !r.live() {
		return empty, nil
	}
	status, err := r.slot.status, r.slot.err
	p.recycle(r.slot)
	return status, err
}

func (p *Pool) recycle(s *Slot) {
	if g := s.general; g != nil {
		s.general = nil
		p.later(g.Free)
	}
	p.put(s)
}

func (p *Pool) put(s *Slot) {
	s.gen++
	s.state, s.disowned, s.err, s.parent = pending, false, nil, nil
	s.next, p.free = p.free, s
}

func (p *Pool) disown(s *Slot) {
	if s.state == complete {
		p.recycle(s)
		return
	}
	s.gen++
	s.disowned = true
	p.signal(s)
}

// attend marks a slot as one that must advance with nobody waiting.
func (p *Pool) attend(s *Slot) {
	if !s.background {
		s.background = true
		p.background++
	}
}

func (p *Pool) cancel(s *Slot) {
	if g := s.general; g != nil {
		p.later(g.Cancel)
		g.Cancel = nil
		return
	}
	if s.Work != nil && s.Work.Cancelable() {
		p.driver.Cancel(s.Work)
	}
}
