package core

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"

	"github.com/shmrun/shmrun/internal/base/fault"
)

// A Persistent is an operation that can be started again and again.
type Persistent struct {
	comm      *Comm
	peer, tag int // Undefined for a collective
	start     func() Request

	// A collective that goes straight to the engine has these. Its communicator is its own, and
	// runs one collective at a time, so starting it needs no other lock.
	plan   *plan
	header *call.Message

	mu   sync.Mutex
	last Request
}

// SendInit returns the Persistent that starts a send of what b then holds.
func (c *Comm) SendInit(mode Mode, b Buffer, dst, tag int) *Persistent {
	return &Persistent{comm: c, peer: dst, tag: tag, start: func() Request { return c.Isend("Start", mode, b, dst, tag) }}
}

// RecvInit returns the Persistent that starts a receive.
func (c *Comm) RecvInit(b Buffer, src, tag int) *Persistent {
	return &Persistent{comm: c, peer: src, tag: tag, start: func() Request { return c.Irecv("Start", b, src, tag) }}
}

// CollectiveInit returns the Persistent that starts a collective. It is collective itself, since
// it makes a communicator: ranks may start their persistent collectives in different orders.
func (c *Comm) CollectiveInit(x *Collective) *Persistent {
	p := &Persistent{comm: c, peer: request.Undefined, tag: request.Undefined}
	own, err := c.Dup()
	if err != nil {
		p.start = func() Request { return c.Failed(err) }
		return p
	}
	c.mu.Lock()
	c.dependents = append(c.dependents, own)
	c.mu.Unlock()
	own = &Comm{communicator: own.communicator, ctx: c.ctx, given: c.given, merged: c.merged}
	if p.start = own.Repeat(x); c.fast != nil {
		if p.plan = own.lasting(x); p.plan != nil {
			p.header = own.header(x.Name, p.plan.peer)
		}
	}
	return p
}

// lasting returns x's plan, if that serves more than once because it holds no copy and no result.
func (c *Comm) lasting(x *Collective) *plan {
	p := new(plan)
	if x.Extra != nil || x.isLaidOut() || c.both != nil || p.fill(c, x) != nil || !datatype.Same(p.Send, x.Send.Bytes()) {
		return nil
	}
	return p
}

// Repeat returns the function that starts x, again and again. It keeps x.
func (c *Comm) Repeat(x *Collective) func() Request {
	p := c.lasting(x)
	if p == nil {
		return func() Request { return c.Start(x) }
	}
	return func() Request {
		if c.freed.Load() {
			return c.Failed(c.errFreed(x.Name))
		}
		return p.start()
	}
}

func (c *Comm) freeDependents() (err error) {
	c.mu.Lock()
	dependents := c.dependents
	c.dependents = nil
	c.mu.Unlock()
	for _, d := range dependents {
		err = cmp.Or(err, d.Free())
	}
	return err
}

// Start begins a fresh operation, unless the last is still in progress.
func (p *Persistent) Start() Request {
	var r Request
	if x := p.plan; x != nil && !x.comm.freed.Load() {
		var over bool
		if r, over = x.comm.coll.Restart(p.header, &x.Collective); over {
			return r
		}
		x.comm.rank.lend(r, x.Send, x.Recv)
	}
	return p.startLocked(r)
}

// startLocked is Start for an operation that will not be over at once. r is its request, if it has begun.
func (p *Persistent) startLocked(r Request) Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	if r != (Request{}) {
		p.last = r
		return r
	}
	if c := p.comm; c.rank.Pool.Pending(p.last) {
		what := fmt.Sprintf("the operation with rank %d and tag %d", p.peer, p.tag)
		if p.peer == request.Undefined {
			what = "the collective"
		}
		return c.Failed(c.Errorf(fault.ErrArgument, "Start", "%s is still in progress from its last Start", what))
	}
	p.last = p.start()
	return p.last
}
