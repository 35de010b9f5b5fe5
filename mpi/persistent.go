package mpi

import "github.com/shmrun/shmrun/internal/core"

// A Persistent is a send or receive that can be started again and again. It
// holds nothing but its arguments, so it needs no freeing. Bad arguments come
// back from each request that it starts.
type Persistent core.Persistent

// SendInit returns the Persistent that starts an Isend of what buf then holds.
func SendInit[T any](c *Comm, buf []T, dst, tag int) *Persistent {
	return (*Persistent)(c.core().SendInit(core.Standard, buffer(buf), dst, tag))
}

// SsendInit returns the Persistent that starts an Issend.
func SsendInit[T any](c *Comm, buf []T, dst, tag int) *Persistent {
	return (*Persistent)(c.core().SendInit(core.Synchronous, buffer(buf), dst, tag))
}

// RecvInit returns the Persistent that starts an Irecv.
func RecvInit[T any](c *Comm, buf []T, src, tag int) *Persistent {
	return (*Persistent)(c.core().RecvInit(buffer(buf), src, tag))
}

// Start begins a fresh operation. It is ErrArgument while the last one has
// neither completed nor been cancelled.
func (p *Persistent) Start() Request { return (*core.Persistent)(p).Start() }

// StartAll starts each in order, and returns their requests.
func StartAll(ps ...*Persistent) []Request {
	rs := make([]Request, len(ps))
	for i, p := range ps {
		rs[i] = p.Start()
	}
	return rs
}
