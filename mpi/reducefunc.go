package mpi

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/internal/call"
)

// ReduceFunc is Reduce with the caller's own operation, which must be
// associative but need not commute: a stands for lower ranks than b. It may be
// called on any goroutine and for any rank's elements, and must not block. If
// it panics, that is the call's error.
func ReduceFunc[T any](c *Comm, send, recv []T, f func(a, b T) T, root int) error {
	p := c.plan("ReduceFunc", call.Reduce, datatype.Of[T]()).rooted(root).custom(kernelOf(f))
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// IreduceFunc starts a ReduceFunc.
func IreduceFunc[T any](c *Comm, send, recv []T, f func(a, b T) T, root int) Request {
	p := c.plan("IreduceFunc", call.Reduce, datatype.Of[T]()).rooted(root).custom(kernelOf(f))
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

// AllreduceFunc is Allreduce with the caller's own operation, as in ReduceFunc.
func AllreduceFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) error {
	p := c.plan("AllreduceFunc", call.Allreduce, datatype.Of[T]()).custom(kernelOf(f))
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// IallreduceFunc starts an AllreduceFunc.
func IallreduceFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) Request {
	p := c.plan("IallreduceFunc", call.Allreduce, datatype.Of[T]()).custom(kernelOf(f))
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

// ReduceScatterFunc is ReduceScatter with the caller's own operation, as in ReduceFunc.
func ReduceScatterFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) error {
	p := c.plan("ReduceScatterFunc", call.ReduceScatter, datatype.Of[T]()).custom(kernelOf(f))
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// IreduceScatterFunc starts a ReduceScatterFunc.
func IreduceScatterFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) Request {
	p := c.plan("IreduceScatterFunc", call.ReduceScatter, datatype.Of[T]()).custom(kernelOf(f))
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

// ScanFunc is Scan with the caller's own operation, as in ReduceFunc.
func ScanFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) error {
	p := c.plan("ScanFunc", call.Scan, datatype.Of[T]()).custom(kernelOf(f))
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// IscanFunc starts a ScanFunc.
func IscanFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) Request {
	p := c.plan("IscanFunc", call.Scan, datatype.Of[T]()).custom(kernelOf(f))
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

// ExscanFunc is Exscan with the caller's own operation, as in ReduceFunc.
func ExscanFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) error {
	p := c.plan("ExscanFunc", call.Exscan, datatype.Of[T]()).custom(kernelOf(f))
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).do()
}

// IexscanFunc starts an ExscanFunc.
func IexscanFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) Request {
	p := c.plan("IexscanFunc", call.Exscan, datatype.Of[T]()).custom(kernelOf(f))
	return p.reduce(datatype.Bytes(send), datatype.Bytes(recv)).start()
}

func kernelOf[T any](f func(a, b T) T) kernel.Func {
	if f == nil {
		return nil
	}
	return kernel.Of(f)
}

func (p *plan) custom(combine kernel.Func) *plan {
	if p.Op, p.Combine = call.UserOp, combine; combine == nil {
		p.refuse("the function is nil")
	}
	return p
}
