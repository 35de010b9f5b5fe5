package core

import (
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// lastStage is the end of the route. It runs an operation that is built from others, and
// gives any other to the base transport.
type lastStage struct{ base call.Base }

func (s lastStage) Do(c call.Call) (Status, error) {
	if c.Run != nil {
		return noStatus, c.Run()
	}
	return s.base.Do(c)
}

func (s lastStage) Start(c call.Call) Request {
	switch {
	case c.Begin != nil:
		return c.Begin()
	case c.Class == call.ClassSend || c.Class == call.ClassRecv:
		return s.base.Start(c)
	}
	return s.base.Pool().Completed(s.Do(c)) // a wrapper has started what can only block
}

// message describes a point-to-point call. It is inlined, so the Message is built
// where it stays: reading one back in wider pieces than it was just written in, as
// a copy does, stalls the processor for as long as taking the lock.
func (c *Comm) message(name string, b Buffer, peer, tag int) *call.Message {
	return &call.Message{Name: name, Group: c.group, Ctx: c.ctx, Buf: b.Bytes(), Type: b.Type, Peer: peer, Tag: tag}
}

// header is all of a Message that an operation other than point-to-point has.
func (c *Comm) header(name string, root int) *call.Message {
	return &call.Message{Name: name, Group: c.group, Ctx: c.ctx, Peer: root, Tag: request.Undefined}
}

// describe returns the descriptor that takes an operation down the route.
func (c *Comm) describe(class call.Class, m *call.Message) call.Call {
	return call.Call{Message: *m, Class: class, Given: c.given}
}

// isPlain reports whether a send or receive takes the fast path: the engine is the only
// stage, the checks would surely pass the call on, and it has no wildcard or context.
func (c *Comm) isPlain(b Buffer, peer, tag int) bool {
	return c.fast != nil && uint(peer) < uint(c.group.Size()) && uint(tag) <= call.MaxTag && b.Type.Err == nil && c.ctx == nil && !c.freed.Load()
}

// do checks a blocking send, receive or probe, and takes it down the route.
func (c *Comm) do(class call.Class, m *call.Message) (Status, error) {
	switch over, status, err := c.endsEarly(class, m); {
	case over:
		return status, err
	case c.fast != nil && !needsStaging(class, m, true):
		return c.fast.Perform(class, m)
	}
	return c.perform(c.describe(class, m))
}

// perform takes a blocking operation that has been checked down the route.
func (c *Comm) perform(op call.Call) (Status, error) {
	finish := stage(&op, c.fast != nil)
	status, err := c.rank.route.Do(op)
	if finish != nil {
		finish(status, err)
	}
	return status, err
}

// begin is perform for a nonblocking one.
func (c *Comm) begin(op call.Call) Request {
	finish := stage(&op, c.fast != nil)
	r := c.rank.route.Start(op)
	if finish != nil {
		c.rank.Pool.After(r, finish)
	}
	return r
}

// start is do for a nonblocking one.
func (c *Comm) start(class call.Class, m *call.Message) Request {
	switch over, status, err := c.endsEarly(class, m); {
	case over:
		return c.rank.Pool.Completed(status, err)
	case c.fast != nil && !needsStaging(class, m, true):
		return c.fast.Begin(class, m)
	}
	return c.begin(c.describe(class, m))
}

// endsEarly reports whether a call is over before the route, because it is refused, its
// peer is ProcNull or its context has ended, and if so gives its result.
func (c *Comm) endsEarly(class call.Class, m *call.Message) (over bool, _ Status, _ error) {
	switch err := c.check(class, m); {
	case err != nil:
		return true, noStatus, err
	case m.Peer == request.ProcNull:
		return true, nullStatus, nil
	case m.Ctx != nil && m.Ctx.Err() != nil:
		return true, noStatus, m.Canceled()
	}
	return false, noStatus, nil
}

func (c *Comm) check(class call.Class, m *call.Message) error {
	switch {
	case c.freed.Load():
		return c.errFreed(m.Name)
	case m.Type.Err != nil:
		return c.errElement(m.Name, m.Type)
	case class == call.ClassSend && m.Peer == request.AnySource:
		return m.Errorf(fault.ErrArgument, "destination %d is AnySource, which is only for receives", m.Peer)
	case class == call.ClassSend && m.Tag == request.AnyTag:
		return m.Errorf(fault.ErrArgument, "tag %d is AnyTag, which is only for receives", m.Tag)
	case (m.Peer < 0 || m.Peer >= c.group.Size()) && m.Peer != request.AnySource && m.Peer != request.ProcNull:
		return m.Errorf(fault.ErrArgument, "rank %d is not in %s, which has ranks 0 to %d", m.Peer, c.group.Name, c.group.Size()-1)
	case (m.Tag < 0 || m.Tag > call.MaxTag) && m.Tag != request.AnyTag:
		return m.Errorf(fault.ErrArgument, "tag %d is not from 0 to %d", m.Tag, call.MaxTag)
	}
	return nil
}
