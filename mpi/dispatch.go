package mpi

import (
	"sync"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/seal"
	"github.com/shmrun/shmrun/pml"
)

func (c *Comm) send(m *call.Message) error {
	if !c.plain(m) {
		if c.system != nil && c.ordinary(m) {
			return c.system.Send(m)
		}
		if over, _, err := c.settle(m, sending); over {
			return err
		}
		if c.direct == nil {
			_, err := c.pass(pml.Send, m)
			return err
		}
	}
	return c.direct.Send(m)
}

func (c *Comm) recv(m *call.Message) (Status, error) {
	if !c.plain(m) {
		if c.system != nil && c.ordinary(m) {
			return c.system.Recv(m)
		}
		if over, status, err := c.settle(m, receiving); over {
			return status, err
		}
		if c.direct == nil {
			return c.pass(pml.Recv, m)
		}
	}
	return c.direct.Recv(m)
}

func (c *Comm) isend(m *call.Message) Request {
	if !c.plain(m) {
		if over, status, err := c.settle(m, sending); over {
			return c.rank.Pool.Completed(status, err)
		}
		if c.direct == nil {
			return c.begin(pml.Send, m)
		}
	}
	return c.direct.Isend(m)
}

func (c *Comm) irecv(m *call.Message) Request {
	if !c.plain(m) {
		if over, status, err := c.settle(m, receiving); over {
			return c.rank.Pool.Completed(status, err)
		}
		if c.direct == nil {
			return c.begin(pml.Recv, m)
		}
	}
	return c.direct.Irecv(m)
}

// pass takes a blocking operation through the wrappers.
func (c *Comm) pass(kind pml.Kind, m *call.Message) (Status, error) {
	if c.rank.wrapped != nil {
		return c.rank.wrapped.Do(pml.NewOp(seal.Key{}, kind, c.describe(m)))
	}
	op := c.borrowCall(m)
	defer releaseCall(op)
	return c.rank.Transport.Do(pml.NewOp(seal.Key{}, kind, op))
}

// begin takes a nonblocking operation through the wrappers.
func (c *Comm) begin(kind pml.Kind, m *call.Message) Request {
	if c.rank.wrapped != nil {
		return c.rank.wrapped.Start(pml.NewOp(seal.Key{}, kind, c.describe(m)))
	}
	op := c.borrowCall(m)
	defer releaseCall(op)
	return c.rank.Transport.Start(pml.NewOp(seal.Key{}, kind, op))
}

// calls holds descriptors for reuse. A wrapper may keep one; a transport does not.
var calls = sync.Pool{New: func() any { return new(call.Call) }}

func (c *Comm) borrowCall(m *call.Message) *call.Call {
	op := calls.Get().(*call.Call)
	op.Message, op.Pool = *m, c.rank.Pool
	return op
}

func releaseCall(op *call.Call) {
	*op = call.Call{}
	calls.Put(op)
}

// failed returns the request of a call that was refused.
func (c *Comm) failed(err error) Request { return c.rank.Pool.Completed(noStatus, err) }
