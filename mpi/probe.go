package mpi

import (
	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/pml"
)

// Probe waits for a message that Recv would get, and describes it without
// receiving it. The status counts elements of T; Probe[byte] suits any message.
func Probe[T any](c *Comm, src, tag int) (Status, error) {
	m := c.message("Probe", nil, datatype.Of[T](), src, tag)
	status, _, err := c.probe(m)
	return status, err
}

// Iprobe is a Probe that reports false instead of waiting.
func Iprobe[T any](c *Comm, src, tag int) (status Status, found bool, err error) {
	m := c.message("Iprobe", nil, datatype.Of[T](), src, tag)
	m.Now = true
	return c.probe(m)
}

// A Message is one that Mprobe has claimed, and that only Mrecv can receive.
type Message struct {
	comm     *communicator
	status   Status
	match    call.Match
	received atomic.Bool
}

// Mprobe is a Probe that also claims the message, so that no other probe or
// receive sees it. With ErrType it still returns the message, which can be
// received as another type.
func Mprobe[T any](c *Comm, src, tag int) (*Message, Status, error) {
	m := c.message("Mprobe", nil, datatype.Of[T](), src, tag)
	return c.claim(m)
}

// Improbe is an Mprobe that returns nil instead of waiting.
func Improbe[T any](c *Comm, src, tag int) (*Message, Status, error) {
	m := c.message("Improbe", nil, datatype.Of[T](), src, tag)
	m.Now = true
	return c.claim(m)
}

// Mrecv receives a message that was claimed on c. Having matched, it ignores the
// context.
func Mrecv[T any](c *Comm, buf []T, claimed *Message) (Status, error) {
	m := c.message("Mrecv", datatype.Bytes(buf), datatype.Of[T](), ProcNull, AnyTag)
	if over, status, err := c.redeem(m, claimed); over {
		return status, err
	}
	return c.pass(pml.Recv, m)
}

// Imrecv starts an Mrecv.
func Imrecv[T any](c *Comm, buf []T, claimed *Message) Request {
	m := c.message("Imrecv", datatype.Bytes(buf), datatype.Of[T](), ProcNull, AnyTag)
	if over, status, err := c.redeem(m, claimed); over {
		return c.rank.Pool.Completed(status, err)
	}
	return c.begin(pml.Recv, m)
}

func (c *Comm) probe(m *call.Message) (status Status, found bool, err error) {
	over, status, err := c.settle(m, receiving)
	switch {
	case over:
	case c.direct != nil:
		status, err = c.direct.Probe(m)
	default:
		status, err = c.pass(pml.Probe, m)
	}
	if status.Source == Undefined {
		status = noStatus
	}
	return status, status.Source != AnySource, err
}

func (c *Comm) claim(m *call.Message) (*Message, Status, error) {
	claimed := &Message{comm: c.communicator}
	m.Match = &claimed.match
	status, _, err := c.probe(m)
	if claimed.status = status; claimed.match.Held == nil && status.Source != ProcNull {
		claimed = nil
	}
	return claimed, status, err
}

// redeem is settle for the receive of a claimed message, at which it points m.
func (c *Comm) redeem(m *call.Message, claimed *Message) (over bool, _ Status, _ error) {
	switch {
	case claimed == nil || claimed.comm != c.communicator:
		return true, noStatus, m.Errorf(ErrArgument, "the message is nil, or was not claimed on %s", c.group.Name)
	case m.Type.Err != nil:
		return true, noStatus, c.errElement(m.Name, m.Type)
	case claimed.received.Swap(true):
		return true, noStatus, m.Errorf(ErrArgument, "the message has already been received")
	}
	m.Peer, m.Tag, m.Match, m.Ctx = claimed.status.Source, claimed.status.Tag, &claimed.match, nil
	return m.Peer == ProcNull, nullStatus, nil
}
