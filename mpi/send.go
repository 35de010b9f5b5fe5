package mpi

import "github.com/shmrun/shmrun/internal/core"

// Send sends buf to rank dst with a tag from 0 to 2^31-1, and returns when buf
// may be reused. A small message usually goes at once, and a large one waits for
// its receive; a correct program relies on neither. Messages from one rank that
// match the same receive arrive in the order of their calls.
func Send[T any](c *Comm, buf []T, dst, tag int) error {
	return c.core().Send("Send", core.Standard, buffer(buf), dst, tag)
}

// Isend starts a Send.
func Isend[T any](c *Comm, buf []T, dst, tag int) Request {
	return c.core().Isend("Isend", core.Standard, buffer(buf), dst, tag)
}

// Ssend is a Send that always waits for its receive to be posted.
func Ssend[T any](c *Comm, buf []T, dst, tag int) error {
	return c.core().Send("Ssend", core.Synchronous, buffer(buf), dst, tag)
}

// Issend starts an Ssend.
func Issend[T any](c *Comm, buf []T, dst, tag int) Request {
	return c.core().Isend("Issend", core.Synchronous, buffer(buf), dst, tag)
}

// Bsend is a Send that never waits. A message that cannot go at once is copied
// to the Go heap, so there is no buffer to attach.
func Bsend[T any](c *Comm, buf []T, dst, tag int) error {
	return c.core().Send("Bsend", core.Buffered, buffer(buf), dst, tag)
}

// Ibsend is a Bsend whose request, already complete, has the result.
func Ibsend[T any](c *Comm, buf []T, dst, tag int) Request {
	return c.core().Isend("Ibsend", core.Buffered, buffer(buf), dst, tag)
}

// Rsend is Send. MPI's ready mode would gain nothing here.
func Rsend[T any](c *Comm, buf []T, dst, tag int) error {
	return c.core().Send("Rsend", core.Standard, buffer(buf), dst, tag)
}

// Irsend is Isend.
func Irsend[T any](c *Comm, buf []T, dst, tag int) Request {
	return c.core().Isend("Irsend", core.Standard, buffer(buf), dst, tag)
}
