package mpi

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/seal"
	"github.com/shmrun/shmrun/pml"
)

// A plan is a collective call whose arguments are being checked. The first bad
// one sticks, and do or start then refuses the call.
type plan struct {
	call.Collective
	comm    *Comm
	name    string
	peer    int          // the root, or Undefined
	room    []byte       // what a v form may receive into
	deliver func() error // hands over the result; may be nil
	err     error
}

// plan is small enough to inline, which keeps its result off the heap.
func (c *Comm) plan(name string, kind call.Kind, typ *datatype.Type) *plan {
	p := &plan{comm: c, name: name, peer: Undefined}
	p.Kind, p.Type = kind, typ
	return p
}

// refuse records a bad argument.
func (p *plan) refuse(format string, args ...any) {
	if p.err == nil {
		p.err = p.comm.errorf(ErrArgument, p.name, format, args...)
	}
}

func (p *plan) rooted(root int) *plan {
	if p.Root, p.peer = root, root; root < 0 || root >= p.comm.Size() {
		p.refuse("root %d is not in %s, which has ranks 0 to %d", root, p.comm.group.Name, p.comm.Size()-1)
	}
	return p
}

// atRoot reports whether we are the root, or there is none.
func (p *plan) atRoot() bool { return p.peer == Undefined || p.peer == p.comm.Rank() }

// need checks that a buffer is a number of blocks long.
func (p *plan) need(which string, buf []byte, blocks int) {
	if len(buf) != blocks*p.Block && p.Type.Err == nil {
		p.refuse("%s has %d elements, but must have %d", which, len(buf)/p.Type.Size, blocks*p.Block/p.Type.Size)
	}
}

// own returns our block of a buffer that has one for each rank, or nil.
func (p *plan) own(buf []byte) []byte {
	if len(buf) != p.comm.Size()*p.Block {
		return nil
	}
	return buf[p.comm.Rank()*p.Block:][:p.Block]
}

// buffers sets the buffers. Algorithms work in place only in the one way that
// the caller has tested for, so after any other overlap they get a copy.
func (p *plan) buffers(send, recv []byte, inPlace bool) *plan {
	if p.Send, p.Recv = send, recv; !inPlace && datatype.Overlap(send, recv) {
		p.Send = clone(send)
	}
	return p
}

// refusal returns why the call cannot go ahead. A refused call still takes its
// place in the sequence, or the others would match it with our next.
func (p *plan) refusal() error {
	c := p.comm
	switch {
	case c.freed.Load():
		return c.errFreed(p.name)
	case p.Type.Err != nil:
		p.err = c.errElement(p.name, p.Type)
	case p.err == nil:
		return nil
	}
	c.team.Refuse(p.name)
	return p.err
}

func (p *plan) do() (err error) {
	c := p.comm
	if p.err != nil || p.Type.Err != nil || c.freed.Load() {
		return p.refusal()
	}
	if c.direct != nil {
		err = c.team.Do(c.ctx, p.name, &p.Collective)
	} else {
		_, err = c.rank.top().Do(p.describe())
	}
	if err == nil && p.deliver != nil {
		return p.deliver()
	}
	return err
}

func (p *plan) start() Request {
	c, deliver := p.comm, p.deliver
	if err := p.refusal(); err != nil {
		return c.failed(err)
	}
	r := c.rank.top().Start(p.describe())
	if deliver != nil {
		c.rank.Pool.Then(r, func(status Status, err error) (Status, error) {
			if err == nil {
				err = deliver()
			}
			return status, err
		})
	}
	return c.rank.lend(r, p.Send, p.Recv, p.room)
}

func (p *plan) describe() pml.Op {
	m, arguments, team := p.comm.header(p.name, p.peer), p.Collective, p.comm.team
	op := p.comm.describe(&m)
	op.Collective = &arguments
	op.Run = func() error { return team.Do(op.Ctx, op.Name, op.Collective) }
	op.Begin = func() Request { return team.Start(&op.Message, op.Collective) }
	return pml.NewOp(seal.Key{}, pml.Collective, op)
}
