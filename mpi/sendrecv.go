package mpi

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
)

// Sendrecv sends and receives at once, so that ranks which exchange messages
// cannot deadlock. The buffers must not overlap. An error says which half
// happened, and after a bad argument neither has.
func Sendrecv[T any](c *Comm, send []T, dst, sendTag int, recv []T, src, recvTag int) (Status, error) {
	out := c.message("Sendrecv", datatype.Bytes(send), datatype.Of[T](), dst, sendTag)
	in := c.message("Sendrecv", datatype.Bytes(recv), datatype.Of[T](), src, recvTag)
	return c.sendrecv(out, in)
}

// Isendrecv starts a Sendrecv. Cancelling it cancels the receive.
func Isendrecv[T any](c *Comm, send []T, dst, sendTag int, recv []T, src, recvTag int) Request {
	out := c.message("Isendrecv", datatype.Bytes(send), datatype.Of[T](), dst, sendTag)
	in := c.message("Isendrecv", datatype.Bytes(recv), datatype.Of[T](), src, recvTag)
	switch err := c.checkExchange(out, in); {
	case err != nil:
		return c.failed(err)
	case dst == ProcNull:
		return c.irecv(in)
	case src == ProcNull:
		r := c.isend(out)
		c.rank.Pool.Then(r, func(_ Status, err error) (Status, error) { return nullStatus, err })
		return r
	}
	r := exchange{out, in}.start(c)
	if c.rank.checker != nil {
		c.rank.checker.Track(r, out, in)
	}
	return r
}

// SendrecvReplace is a Sendrecv that sends buf and receives in its place.
func SendrecvReplace[T any](c *Comm, buf []T, dst, sendTag, src, recvTag int) (Status, error) {
	out := c.message("SendrecvReplace", datatype.Bytes(buf), datatype.Of[T](), dst, sendTag)
	in := c.message("SendrecvReplace", datatype.Bytes(buf), datatype.Of[T](), src, recvTag)
	copied := borrow(len(out.Buf))
	defer copied.release()
	out.Buf = append(copied.bytes[:0], out.Buf...)
	return c.sendrecv(out, in)
}

func (c *Comm) sendrecv(out, in *call.Message) (Status, error) {
	if !c.plain(out) || !c.plain(in) || datatype.Overlap(out.Buf, in.Buf) {
		switch err := c.checkExchange(out, in); {
		case err != nil:
			return noStatus, err
		case out.Peer == ProcNull:
			return c.recv(in)
		case in.Peer == ProcNull:
			return nullStatus, c.send(out)
		case c.direct == nil:
			return exchange{out, in}.do(c)
		}
	}
	return exchange{out, in}.direct(c.direct)
}

func (c *Comm) checkExchange(out, in *call.Message) error {
	if _, _, err := c.settle(out, sending); err != nil {
		return err
	}
	if _, _, err := c.settle(in, receiving); err != nil {
		return err
	}
	if out.Peer != ProcNull && in.Peer != ProcNull && datatype.Overlap(out.Buf, in.Buf) {
		return out.Errorf(ErrArgument, "the buffers overlap; SendrecvReplace uses one for both")
	}
	return nil
}
