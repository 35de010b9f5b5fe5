package mpi

import "github.com/shmrun/shmrun/internal/core"

// Sendrecv sends and receives at once, so that ranks which exchange messages
// cannot deadlock. The buffers must not overlap. An error says which half
// happened, and after a bad argument neither has.
func Sendrecv[T any](c *Comm, send []T, dst, sendTag int, recv []T, src, recvTag int) (Status, error) {
	return c.core().Sendrecv("Sendrecv", &core.Exchange{Send: buffer(send), Dst: dst, SendTag: sendTag, Recv: buffer(recv), Src: src, RecvTag: recvTag})
}

// Isendrecv starts a Sendrecv. Cancelling it cancels the receive.
func Isendrecv[T any](c *Comm, send []T, dst, sendTag int, recv []T, src, recvTag int) Request {
	return c.core().Isendrecv(&core.Exchange{Send: buffer(send), Dst: dst, SendTag: sendTag, Recv: buffer(recv), Src: src, RecvTag: recvTag})
}

// SendrecvReplace is a Sendrecv that sends buf and receives in its place.
func SendrecvReplace[T any](c *Comm, buf []T, dst, sendTag, src, recvTag int) (Status, error) {
	return c.core().SendrecvReplace(&core.Exchange{Send: buffer(buf), Dst: dst, SendTag: sendTag, Recv: buffer(buf), Src: src, RecvTag: recvTag})
}
