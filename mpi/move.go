package mpi

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
)

// Barrier returns on no rank before all have entered it.
func Barrier(c *Comm) error { return c.plan("Barrier", call.Barrier, datatype.Of[byte]()).do() }

// Ibarrier starts a Barrier.
func Ibarrier(c *Comm) Request { return c.plan("Ibarrier", call.Barrier, datatype.Of[byte]()).start() }

// Bcast copies root's buf to every other rank's, which has the same length.
func Bcast[T any](c *Comm, buf []T, root int) error {
	p := c.plan("Bcast", call.Bcast, datatype.Of[T]()).rooted(root)
	return p.bcast(datatype.Bytes(buf)).do()
}

// Ibcast starts a Bcast.
func Ibcast[T any](c *Comm, buf []T, root int) Request {
	p := c.plan("Ibcast", call.Bcast, datatype.Of[T]()).rooted(root)
	return p.bcast(datatype.Bytes(buf)).start()
}

// Gather puts every rank's send, all of one length, side by side in root's recv.
// Elsewhere recv is ignored. It works in place if send is root's block of recv.
func Gather[T any](c *Comm, send, recv []T, root int) error {
	p := c.plan("Gather", call.Gather, datatype.Of[T]()).rooted(root)
	return p.gather(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// Igather starts a Gather.
func Igather[T any](c *Comm, send, recv []T, root int) Request {
	p := c.plan("Igather", call.Gather, datatype.Of[T]()).rooted(root)
	return p.gather(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

// Allgather is a Gather to every rank.
func Allgather[T any](c *Comm, send, recv []T) error {
	p := c.plan("Allgather", call.Allgather, datatype.Of[T]())
	return p.gather(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// Iallgather starts an Allgather.
func Iallgather[T any](c *Comm, send, recv []T) Request {
	p := c.plan("Iallgather", call.Allgather, datatype.Of[T]())
	return p.gather(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

// Scatter cuts root's send into equal blocks, and puts one in each rank's recv.
// Elsewhere send is ignored. It works in place if recv is root's block of send.
func Scatter[T any](c *Comm, send, recv []T, root int) error {
	p := c.plan("Scatter", call.Scatter, datatype.Of[T]()).rooted(root)
	return p.scatter(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// Iscatter starts a Scatter.
func Iscatter[T any](c *Comm, send, recv []T, root int) Request {
	p := c.plan("Iscatter", call.Scatter, datatype.Of[T]()).rooted(root)
	return p.scatter(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

// Alltoall cuts every rank's send and recv into a block for each rank, and copies
// block j of rank i's send to block i of rank j's recv. They may be one slice.
func Alltoall[T any](c *Comm, send, recv []T) error {
	p := c.plan("Alltoall", call.Alltoall, datatype.Of[T]())
	return p.alltoall(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// Ialltoall starts an Alltoall.
func Ialltoall[T any](c *Comm, send, recv []T) Request {
	p := c.plan("Ialltoall", call.Alltoall, datatype.Of[T]())
	return p.alltoall(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

func (p *plan) bcast(buf []byte) *plan {
	p.Block, p.Recv = len(buf), buf
	return p
}

func (p *plan) gather(send, recv []byte) *plan {
	if p.Block = len(send); !p.atRoot() {
		return p.buffers(send, nil, false)
	}
	p.need("recv", recv, p.comm.Size())
	return p.buffers(send, recv, datatype.Same(send, p.own(recv)))
}

func (p *plan) scatter(send, recv []byte) *plan {
	if p.Block = len(recv); !p.atRoot() {
		return p.buffers(nil, recv, false)
	}
	p.need("send", send, p.comm.Size())
	return p.buffers(send, recv, datatype.Same(recv, p.own(send)))
}

func (p *plan) alltoall(send, recv []byte) *plan {
	ranks := p.comm.Size()
	if p.Block = len(send) / ranks; p.Type.Err == nil && len(send)%(ranks*p.Type.Size) != 0 {
		p.refuse("send has %d elements, which %d ranks cannot divide", len(send)/p.Type.Size, ranks)
	}
	p.need("recv", recv, ranks)
	return p.buffers(send, recv, false)
}
