package mpi

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
)

// Send sends buf to rank dst with a tag from 0 to 2^31-1, and returns when buf
// may be reused. A small message usually goes at once, and a large one waits for
// its receive; a correct program relies on neither. Messages from one rank that
// match the same receive arrive in the order of their calls.
func Send[T any](c *Comm, buf []T, dst, tag int) error {
	m := c.message("Send", datatype.Bytes(buf), datatype.Of[T](), dst, tag)
	return c.send(m)
}

// Isend starts a Send.
func Isend[T any](c *Comm, buf []T, dst, tag int) Request {
	m := c.message("Isend", datatype.Bytes(buf), datatype.Of[T](), dst, tag)
	return c.isend(m)
}

// Ssend is a Send that always waits for its receive to be posted.
func Ssend[T any](c *Comm, buf []T, dst, tag int) error {
	m := c.message("Ssend", datatype.Bytes(buf), datatype.Of[T](), dst, tag)
	m.Sync = true
	return c.send(m)
}

// Issend starts an Ssend.
func Issend[T any](c *Comm, buf []T, dst, tag int) Request {
	m := c.message("Issend", datatype.Bytes(buf), datatype.Of[T](), dst, tag)
	m.Sync = true
	return c.isend(m)
}

// Bsend is a Send that never waits. A message that cannot go at once is copied
// to the Go heap, so there is no buffer to attach.
func Bsend[T any](c *Comm, buf []T, dst, tag int) error {
	m := c.message("Bsend", datatype.Bytes(buf), datatype.Of[T](), dst, tag)
	return c.bsend(m)
}

// Ibsend is a Bsend whose request, already complete, has the result.
func Ibsend[T any](c *Comm, buf []T, dst, tag int) Request {
	m := c.message("Ibsend", datatype.Bytes(buf), datatype.Of[T](), dst, tag)
	return c.rank.Pool.Completed(noStatus, c.bsend(m))
}

// Rsend is Send. MPI's ready mode would gain nothing here.
func Rsend[T any](c *Comm, buf []T, dst, tag int) error {
	m := c.message("Rsend", datatype.Bytes(buf), datatype.Of[T](), dst, tag)
	return c.send(m)
}

// Irsend is Isend.
func Irsend[T any](c *Comm, buf []T, dst, tag int) Request {
	m := c.message("Irsend", datatype.Bytes(buf), datatype.Of[T](), dst, tag)
	return c.isend(m)
}

func (c *Comm) bsend(m *call.Message) error {
	if over, _, err := c.settle(m, sending); over || c.direct != nil && c.direct.TrySend(m) {
		return err
	}
	// Once we have returned, the message is promised.
	m.Buf, m.Ctx, m.Buffered = clone(m.Buf), nil, true
	r := c.isend(m)
	if c.rank.Pool.Pending(r) {
		r.Free()
		return nil
	}
	_, _, err := r.Test()
	return err
}
