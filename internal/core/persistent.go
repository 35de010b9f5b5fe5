package core

import (
	"sync"

	"github.com/shmrun/shmrun/internal/base/fault"
)

// A Persistent is a send or receive that can be started again and again.
type Persistent struct {
	comm      *Comm
	peer, tag int
	start     func() Request

	mu   sync.Mutex
	last Request
}

// SendInit returns the Persistent that starts a send of what b then holds.
func (c *Comm) SendInit(mode Mode, b Buffer, dst, tag int) *Persistent {
	return &Persistent{comm: c, peer: dst, tag: tag, start: func() Request { return c.Isend("Start", mode, b, dst, tag) }}
}

// RecvInit returns the Persistent that starts a receive.
func (c *Comm) RecvInit(b Buffer, src, tag int) *Persistent {
	return &Persistent{comm: c, peer: src, tag: tag, start: func() Request { return c.Irecv("Start", b, src, tag) }}
}

// Start begins a fresh operation, unless the last is still in progress.
func (p *Persistent) Start() Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c := p.comm; c.rank.Pool.Pending(p.last) {
		return c.Failed(c.Errorf(fault.ErrArgument, "Start", "the operation with rank %d and tag %d is still in progress from its last Start", p.peer, p.tag))
	}
	p.last = p.start()
	return p.last
}
