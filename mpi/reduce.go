package mpi

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/internal/call"
)

// Reduce combines the ranks' send element by element, into root's recv of the same
// length. Elsewhere recv is ignored. Like every reduction it works in place if
// it is given the same slice twice.
func Reduce[T Number](c *Comm, send, recv []T, op Op, root int) error {
	p := c.plan("Reduce", call.Reduce, datatype.Of[T]()).rooted(root).builtin(op)
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// Ireduce starts a Reduce.
func Ireduce[T Number](c *Comm, send, recv []T, op Op, root int) Request {
	p := c.plan("Ireduce", call.Reduce, datatype.Of[T]()).rooted(root).builtin(op)
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

// Allreduce is a Reduce to every rank. All get the same bits.
func Allreduce[T Number](c *Comm, send, recv []T, op Op) error {
	p := c.plan("Allreduce", call.Allreduce, datatype.Of[T]()).builtin(op)
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// Iallreduce starts an Allreduce.
func Iallreduce[T Number](c *Comm, send, recv []T, op Op) Request {
	p := c.plan("Iallreduce", call.Allreduce, datatype.Of[T]()).builtin(op)
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

// ReduceScatter is a Reduce whose result is cut into equal blocks, one for each
// rank's recv. So send is as long as all of those together.
func ReduceScatter[T Number](c *Comm, send, recv []T, op Op) error {
	p := c.plan("ReduceScatter", call.ReduceScatter, datatype.Of[T]()).builtin(op)
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// IreduceScatter starts a ReduceScatter.
func IreduceScatter[T Number](c *Comm, send, recv []T, op Op) Request {
	p := c.plan("IreduceScatter", call.ReduceScatter, datatype.Of[T]()).builtin(op)
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

// Scan gives each rank the reduction over itself and the ranks below it.
func Scan[T Number](c *Comm, send, recv []T, op Op) error {
	p := c.plan("Scan", call.Scan, datatype.Of[T]()).builtin(op)
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// Iscan starts a Scan.
func Iscan[T Number](c *Comm, send, recv []T, op Op) Request {
	p := c.plan("Iscan", call.Scan, datatype.Of[T]()).builtin(op)
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

// Exscan gives each rank the reduction over the ranks below it. Rank 0's recv is
// ignored.
func Exscan[T Number](c *Comm, send, recv []T, op Op) error {
	p := c.plan("Exscan", call.Exscan, datatype.Of[T]()).builtin(op)
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// Iexscan starts an Exscan.
func Iexscan[T Number](c *Comm, send, recv []T, op Op) Request {
	p := c.plan("Iexscan", call.Exscan, datatype.Of[T]()).builtin(op)
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

func (p *plan) builtin(op Op) *plan {
	p.Op = kernel.Op(op)
	if p.Combine = kernel.Lookup(p.Op, p.Type.Kind); p.Combine == nil {
		p.refuse("%v is not an operation on %s", op, p.Type.Name)
	}
	return p
}

func (p *plan) reduce(send, recv []byte) *plan {
	switch p.Block = len(send); {
	case p.Kind == call.ReduceScatter:
		p.Block = len(recv)
		p.need("send", send, p.comm.Size())
		return p.buffers(send, recv, false)
	case !p.atRoot(), p.Kind == call.Exscan && p.comm.Rank() == 0:
		return p.buffers(send, nil, false)
	}
	if len(recv) != len(send) {
		p.need("recv", recv, 1)
	}
	return p.buffers(send, recv, datatype.Same(send, recv))
}
