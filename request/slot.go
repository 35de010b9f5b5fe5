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

	pool      *Pool
	gen       uint64
	next      *Slot   // on the free list
	waiter    *waiter // the first that waits for it
	order     uint64  // of its completion, among the pool's
	state     state
	surplus   bool // not one of the pool's residents
	elaborate bool // a field after status may be in use, or it is surplus
	number    int32
	status    Status

	err        error
	detached   bool      // nobody will take the result
	background bool      // must advance with nobody waiting
	announced  bool      // the program has asked for a Done channel or a hook
	place      int32     // in Pool.abortable
	waiters    []watcher // those after the first
	hooks      []hook
	done       chan struct{}
	general    *progress.General
	parent     *Slot   // the composite operation that this one is a part of
	_          [8]byte // makes three cache lines, on one of which the allocator starts it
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

// Next returns the slot that Get would reuse. If there is none it returns one with no Work.
func (p *Pool) Next() *Slot {
	if p.free == nil {
		return &noSlot
	}
	return p.free
}

var noSlot Slot

// Take is Get, for a slot with Work that Next has just returned.
func (p *Pool) Take(s *Slot) Request {
	p.free = s.next
	return s.Request()
}

func (p *Pool) grow() *Slot {
	if p.residents < residentSlots {
		p.residents++
		return &Slot{pool: p, number: int32(p.residents - 1)}
	}
	if s := p.surplus.Pop(); s != nil {
		return s
	}
	return &Slot{pool: p, surplus: true, elaborate: true}
}

// Complete gives a pending slot its result. The slot may be reused at once.
func (p *Pool) Complete(s *Slot, status Status, err error) {
	if err == nil && !s.elaborate {
		p.Succeed(s, status)
		return
	}
	p.completions++
	s.status, s.err, s.order, s.elaborate = status, err, p.completions, true
	if len(s.hooks) != 0 {
		s.state = hooked
		p.ready = append(p.ready, s)
		return
	}
	p.finish(s)
}

// Succeed is Complete with no error.
func (p *Pool) Succeed(s *Slot, status Status) {
	if s.elaborate {
		p.Complete(s, status, nil)
		return
	}
	p.completions++
	s.status, s.order, s.state = status, p.completions, complete
	if w := s.waiter; w != nil {
		s.waiter = nil
		if w.need--; w.need <= 0 {
			p.satisfy(w)
		}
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
func (p *Pool) Completed(status Status, err error) (r Request) {
	p.Lock()
	if err == nil {
		r = p.Done(status)
	} else {
		s := p.Get()
		r = s.Request()
		p.Complete(s, status, err)
	}
	p.Unlock()
	return r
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
	if s.watched() {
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
	if s.elaborate {
		if g := s.general; g != nil {
			p.later(g.Free)
		}
		s.elaborate, s.detached, s.announced, s.err, s.general, s.parent = s.surplus, false, false, nil, nil, nil
	}
	if !s.surplus {
		p.put(s)
		return
	}
	s.gen, s.state = s.gen+1, pending
	p.surplus.Push(s)
}

// put is recycle for a slot that is not elaborate, and is small enough to inline.
func (p *Pool) put(s *Slot) {
	s.gen, s.state, s.next, p.free = s.gen+1, pending, p.free, s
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
	if s.state == pending && (s.general != nil || s.Work != nil && s.Work.Listening()) {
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

func (p *Pool) cancel(s *Slot) {
	if g := s.general; g != nil {
		p.later(g.Cancel)
		g.Cancel = nil
		return
	}
	if s.Work != nil {
		p.driver.Cancel(s.Work)
	}
}
