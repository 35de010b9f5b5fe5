package request

import (
	"sync"

	"github.com/shmrun/shmrun/internal/overlay"
	"github.com/shmrun/shmrun/internal/seal"
)

// A Driver is the transport under a Pool. The pool's lock is held around every
// method but Idle and Yield.
type Driver interface {
	// Poll advances every operation a little, and reports whether any moved.
	Poll() bool
	// Arm follows a Poll that found nothing, and prepares the next Idle. With
	// fresh, something has happened since the last Idle.
	Arm(fresh bool) Pause
	// Idle waits until a Poll may find something, or Interrupt is called.
	Idle()
	// Interrupt ends the Idle that the last Arm prepared.
	Interrupt()
	// Missed follows a test that failed, and reports whether to Yield.
	Missed() bool
	// Yield gives other ranks a turn.
	Yield()
	// Rest arranges for progress with nobody polling. If mayPoll, it may poll
	// instead and return false, to be called again after the hooks have run.
	Rest(mayPoll bool) bool
	// Cancel withdraws the slot's operation if it is an unmatched receive.
	Cancel(s *Slot)
}

// A Pause is how long an Idle may take.
type Pause uint8

// The pauses.
const (
	NoPause    Pause = iota // there is work: poll again
	ShortPause              // microseconds
	LongPause               // unbounded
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
	Work interface{ Slot() *Slot }

	pool       *Pool
	gen        uint64
	state      state
	disowned   bool // nobody will take the result
	background bool // must advance with nobody waiting
	status     Status
	err        error
	waiters    []*waiter
	hooks      []Hook
	done       chan struct{}
	general    *General
	parent     *Slot // the composite operation that this one is a part of
	next       *Slot // on the free list
}

// Request returns the handle on the slot's current operation.
func (s *Slot) Request() Request { return Request{s, s.gen} }

// Parent returns the slot of the operation that this one is a step of, or nil.
func (s *Slot) Parent() *Slot { return s.parent }

// A Pool is one rank's requests and the lock that orders its goroutines. Unless
// they say otherwise, its methods need that lock.
type Pool struct {
	mu     sync.Mutex
	rank   int
	driver Driver
	free   *Slot

	observer func(call string) (end func()) // nil unless the job is traced

	poller *waiter
	idling bool // the poller is in Idle
	roused bool // a parked goroutine has become runnable
	parked waiterList
	spare  *waiter

	ready      []*Slot  // hooked slots, in order of completion
	running    bool     // some goroutine is running hooks
	deferred   []func() // user code for the lock's holder to run after Unlock
	background int
	abortable  map[*Slot]struct{}
	failure    error
	_          overlay.Pad
}

// NewPool returns the pool of a rank of the world.
func NewPool(_ seal.Key, rank int, driver Driver) *Pool {
	return &Pool{rank: rank, driver: driver, abortable: map[*Slot]struct{}{}}
}

// Lock takes the rank's lock.
func (p *Pool) Lock() { p.mu.Lock() }

// Unlock releases the rank's lock, and runs the hooks that are due.
func (p *Pool) Unlock() {
	if len(p.ready)|len(p.deferred)|p.background != 0 {
		p.unlockSlow()
		return
	}
	p.mu.Unlock()
}

func (p *Pool) unlockSlow() {
	deferred := p.deferred
	p.deferred = nil
	p.runHooks()
	for polls := 4; p.Unattended() && !p.running && !p.driver.Rest(polls > 0); polls-- {
		p.runHooks()
	}
	deferred, p.deferred = append(deferred, p.deferred...), nil
	p.mu.Unlock()
	for _, f := range deferred {
		f()
	}
}

// Polled reports whether some goroutine is the poller.
func (p *Pool) Polled() bool { return p.poller != nil }

// Satisfied reports whether the poller has what it waits for.
func (p *Pool) Satisfied() bool { return p.poller != nil && p.poller.need <= 0 }

// Need returns how many more completions the poller waits for. There must be a
// poller, as there is during Driver.Arm.
func (p *Pool) Need() int { return p.poller.need }

// Quiet reports whether nobody waits for anything, by polling or otherwise.
func (p *Pool) Quiet() bool { return p.poller == nil && p.background == 0 }

// Unattended reports whether requests must advance that nobody polls for.
func (p *Pool) Unattended() bool { return p.poller == nil && p.background > 0 }

// Interrupt makes an idle poller look again.
func (p *Pool) Interrupt() {
	if p.idling {
		p.idling = false
		p.driver.Interrupt()
	}
}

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

// Pending reports whether r is neither null nor complete. It takes the lock.
func (p *Pool) Pending(r Request) (is bool) {
	r.locked(func(p *Pool, s *Slot) {
		if s.state != complete {
			p.poll()
		}
		is = r.live() && s.state != complete
	})
	return is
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
	p.driver.Cancel(s)
}

func (p *Pool) later(f func()) {
	if f != nil {
		p.deferred = append(p.deferred, f)
	}
}
