package mpi

import (
	"sync"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
)

// A Persistent is a send or receive that can be started again and again. It
// holds nothing but its arguments, so it needs no freeing. Bad arguments come
// back from each request that it starts.
type Persistent struct {
	comm    *Comm
	message call.Message
	begin   func(*Comm, *call.Message) Request

	mu   sync.Mutex
	last Request
}

// SendInit returns the Persistent that starts an Isend of what buf then holds.
func SendInit[T any](c *Comm, buf []T, dst, tag int) *Persistent {
	return &Persistent{comm: c, message: *c.message("Start", datatype.Bytes(buf), datatype.Of[T](), dst, tag), begin: (*Comm).isend}
}

// SsendInit returns the Persistent that starts an Issend.
func SsendInit[T any](c *Comm, buf []T, dst, tag int) *Persistent {
	p := SendInit(c, buf, dst, tag)
	p.message.Sync = true
	return p
}

// RecvInit returns the Persistent that starts an Irecv.
func RecvInit[T any](c *Comm, buf []T, src, tag int) *Persistent {
	return &Persistent{comm: c, message: *c.message("Start", datatype.Bytes(buf), datatype.Of[T](), src, tag), begin: (*Comm).irecv}
}

// Start begins a fresh operation. It is ErrArgument while the last one has
// neither completed nor been cancelled.
func (p *Persistent) Start() Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.comm.rank.Pool.Pending(p.last) {
		return p.comm.failed(p.message.Errorf(ErrArgument, "the operation with rank %d and tag %d is still in progress from its last Start",
			p.message.Peer, p.message.Tag))
	}
	p.last = p.begin(p.comm, &p.message)
	return p.last
}

// StartAll starts each in order, and returns their requests.
func StartAll(ps ...*Persistent) []Request {
	rs := make([]Request, len(ps))
	for i, p := range ps {
		rs[i] = p.Start()
	}
	return rs
}
