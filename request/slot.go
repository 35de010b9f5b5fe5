package request

import (
	"github.com/shmrun/shmrun/internal/base/progress"
)

type state uint8

const (
	pending state = iota
	hooked        // has a result, which its hooks have yet to see
	complete
)

// residentSlots is how many slots a pool keeps for good.
const residentSlots = 4096

// A Slot holds the state of one request. It is reused for one operation after another.
type Slot struct {
	// Work is the transport's record. It stays with the slot, to be reused.
	Work progress.Work

	pool       *Pool
	gen        uint64
	state      state
	detached   bool // nobody will take the result
	background bool // must advance with nobody waiting
	announced  bool // the program has asked for a Done channel or a hook
	surplus    bool // not one of the pool's residents
	number     int32
	place      int32  // in Pool.abortable
	order      uint64 // of its completion, among the pool's
	status     Status
	err        error
	waiters    []watcher
	hooks      []hook
	done       chan struct{}
	general    *progress.General
	parent     *Slot // the composite operation that this one is a part of
	next       *Slot // on the free list

	_ [16]byte // makes three cache lines, on one of which the allocator starts it
}

// Request returns the handle on the slot's current operation.
func (s *Slot) Request() Request { return Request{s, s.gen} }

// Resident reports whether the pool keeps the slot for good. Those that it keeps
// are numbered from zero.
func (s *Slot) Resident() (number int, ok bool) { return int(s.number), !s.surplus }

// Parent returns the slot of the operation that this one is a step of, or nil.
func (s *Slot) Parent() *Slot { return s.parent }

// Get returns a pending slot.
func (p *Pool) Get() *Slot {
	s := p.free
	if s == nil {
		return p.grow()
	}
	p.free = s.next
	return s
}

func (p *Pool) grow() *Slot {
	if p.residents < residentSlots {
		p.residents++
		return &Slot{pool: p, number: int32(p.residents - 1)}
	}
	if s := p.surplus.Pop(); s != nil {
		return s
	}
	return &Slot{pool: p, surplus: true}
}

// Complete gives a pending slot its result. The slot may be reused at once.
func (p *Pool) Complete(s *Slot, status Status, err error) {
	p.completions++
	s.status, s.err, s.order = status, err, p.completions
	if len(s.hooks) != 0 {
		s.state = hooked
		p.ready = append(p.ready, s)
		return
	}
	if s.background || s.detached || s.done != nil {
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
	p.completions++
	s.status, s.state, s.order = status, complete, p.completions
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
	if s.detached {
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
	if s.surplus {
		s.reset()
		p.surplus.Push(s)
	} else {
		p.putResident(s)
	}
}

// putResident is the common case of put, and small enough to inline.
func (p *Pool) putResident(s *Slot) {
	s.reset()
	s.next, p.free = p.free, s
}

func (s *Slot) reset() {
	s.gen++
	s.state, s.detached, s.announced, s.err, s.parent = pending, false, false, nil, nil
}

func (p *Pool) detach(s *Slot) {
	if s.state == complete {
		p.recycle(s)
		return
	}
	s.gen++
	s.detached = true
	p.signal(s)
	// A send, or a receive that has matched, needs no background progress: its peer wakes
	// our progress goroutine when it must.
	if s.state == pending && (s.general != nil || s.cancelable()) {
		p.markBackground(s)
	}
}

// markBackground marks a slot as one that must advance with nobody waiting.
func (p *Pool) markBackground(s *Slot) {
	if !s.background {
		s.background = true
		p.background++
	}
}

func (s *Slot) cancelable() bool { return s.Work != nil && s.Work.Cancelable() }

func (p *Pool) cancel(s *Slot) {
	if g := s.general; g != nil {
		p.later(g.Cancel)
		g.Cancel = nil
		return
	}
	if s.cancelable() {
		p.driver.Cancel(s.Work)
	}
}
