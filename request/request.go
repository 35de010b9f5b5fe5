package request

import "github.com/shmrun/shmrun/internal/base/fault"

// Special values of a rank, a tag or an index.
const (
	AnySource = -1 // a receive that takes any sender
	AnyTag    = -1 // a receive that takes any tag
	ProcNull  = -2 // a rank with which every operation succeeds at once, moving nothing
	Undefined = -3 // no index, rank or colour
)

// Status describes a message that was received or probed.
type Status struct {
	Source int // the sender's rank in the communicator
	Tag    int
	Count  int // in elements of the receiver's type
}

// empty is the status of a null request.
var empty = Status{Source: AnySource, Tag: AnyTag}

// A Request is an operation that may still be in progress. It is a small value,
// and its methods are safe from any goroutine.
//
// The zero Request is the null request, and so is every copy of one that has
// been freed or whose result a wait or test has returned. The null request is
// complete, with no error and the status (AnySource, AnyTag, 0).
type Request struct {
	slot *Slot
	gen  uint64
}

// live reports, under the pool's lock, whether r is not null.
func (r Request) live() bool { return r.slot != nil && r.slot.gen == r.gen }

// Wait blocks until the operation is complete, and returns its result.
func (r Request) Wait() (Status, error) {
	if r.slot == nil {
		return empty, nil
	}
	p := r.slot.pool
	if p.observer != nil {
		defer p.observer("Wait")()
	}
	p.Lock()
	if s := r.slot; r.live() && s.state == complete && !s.elaborate {
		status := s.status
		p.put(s)
		p.Unlock()
		return status, nil
	}
	status, err := p.Await(r, "Wait")
	p.Unlock()
	return status, err
}

// Test returns the operation's result if it is complete. Like every test it
// also advances the rank's other operations.
func (r Request) Test() (Status, bool, error) {
	_, status, done, err := TestAny(r)
	return status, done, err
}

// Cancel withdraws a receive that no message has matched, whose Wait then
// returns an error that wraps mpi.ErrCanceled. It calls a generalized request's
// cancel hook. It does nothing to a send, a collective or a matched receive.
func (r Request) Cancel() {
	r.locked(func(p *Pool, s *Slot) {
		if s.state == pending {
			p.cancel(s)
		}
	})
}

// Free makes the request null without waiting. The operation goes on, and keeps
// its buffer until it ends; its result is dropped.
func (r Request) Free() { r.locked((*Pool).detach) }

// Done returns a channel that is closed when the operation is complete, for use
// in a select. Call Wait afterwards for the result.
func (r Request) Done() <-chan struct{} {
	done := closed
	r.locked(func(p *Pool, s *Slot) {
		if s.announced = true; s.state == complete {
			return
		}
		if s.done == nil {
			s.done = make(chan struct{})
			p.markBackground(s)
		}
		done = s.done
	})
	return done
}

var closed = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// OnComplete has f called with the operation's result, before any wait returns
// it, and even if nobody waits. It is how a wrapper sees a request complete. A null
// request never calls f.
//
// The rank's hooks run one at a time, on goroutines of their own, so f must not
// block. If it panics or ends its goroutine, the request fails.
func (r Request) OnComplete(f func(Status, error)) {
	r.locked(func(p *Pool, s *Slot) {
		if s.announced = true; s.state == pending {
			p.markBackground(s)
		}
		p.hook(s, hook{replace: func(status Status, err error) (Status, error) {
			if failure := fault.Isolate(func() { f(status, err) }); failure != nil {
				return status, p.hookFailed(err, failure)
			}
			return status, err
		}})
	})
}

// locked calls f under the lock, unless r is null, and reports whether it did. f may set
// any field of the slot.
func (r Request) locked(f func(*Pool, *Slot)) bool {
	if r.slot == nil {
		return false
	}
	p := r.slot.pool
	p.Lock()
	live := r.live()
	if live {
		r.slot.elaborate = true
		f(p, r.slot)
	}
	p.Unlock()
	return live
}
