package mpi

import (
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/internal/call"
)

// ReduceFunc is Reduce with the caller's own operation, which must be
// associative but need not commute: a stands for lower ranks than b. It may be
// called on any goroutine and for any rank's elements, and must not block. If
// it panics, that is the call's error.
func ReduceFunc[T any](c *Comm, send, recv []T, f func(a, b T) T, root int) error {
	return c.core().Do((&collective{Name: "ReduceFunc", Kind: call.Reduce, Send: buffer(send), Recv: buffer(recv), Root: root}).With(kernelOf(f)))
}

// IreduceFunc starts a ReduceFunc.
func IreduceFunc[T any](c *Comm, send, recv []T, f func(a, b T) T, root int) Request {
	return c.core().Start((&collective{Name: "IreduceFunc", Kind: call.Reduce, Send: buffer(send), Recv: buffer(recv), Root: root}).With(kernelOf(f)))
}

// AllreduceFunc is Allreduce with the caller's own operation, as in ReduceFunc.
func AllreduceFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) error {
	return c.core().Do((&collective{Name: "AllreduceFunc", Kind: call.Allreduce, Send: buffer(send), Recv: buffer(recv)}).With(kernelOf(f)))
}

// IallreduceFunc starts an AllreduceFunc.
func IallreduceFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) Request {
	return c.core().Start((&collective{Name: "IallreduceFunc", Kind: call.Allreduce, Send: buffer(send), Recv: buffer(recv)}).With(kernelOf(f)))
}

// ReduceScatterFunc is ReduceScatter with the caller's own operation, as in ReduceFunc.
func ReduceScatterFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) error {
	return c.core().Do((&collective{Name: "ReduceScatterFunc", Kind: call.ReduceScatter, Send: buffer(send), Recv: buffer(recv)}).With(kernelOf(f)))
}

// IreduceScatterFunc starts a ReduceScatterFunc.
func IreduceScatterFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) Request {
	return c.core().Start((&collective{Name: "IreduceScatterFunc", Kind: call.ReduceScatter, Send: buffer(send), Recv: buffer(recv)}).With(kernelOf(f)))
}

// ScanFunc is Scan with the caller's own operation, as in ReduceFunc.
func ScanFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) error {
	return c.core().Do((&collective{Name: "ScanFunc", Kind: call.Scan, Send: buffer(send), Recv: buffer(recv)}).With(kernelOf(f)))
}

// IscanFunc starts a ScanFunc.
func IscanFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) Request {
	return c.core().Start((&collective{Name: "IscanFunc", Kind: call.Scan, Send: buffer(send), Recv: buffer(recv)}).With(kernelOf(f)))
}

// ExscanFunc is Exscan with the caller's own operation, as in ReduceFunc.
func ExscanFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) error {
	return c.core().Do((&collective{Name: "ExscanFunc", Kind: call.Exscan, Send: buffer(send), Recv: buffer(recv)}).With(kernelOf(f)))
}

// IexscanFunc starts an ExscanFunc.
func IexscanFunc[T any](c *Comm, send, recv []T, f func(a, b T) T) Request {
	return c.core().Start((&collective{Name: "IexscanFunc", Kind: call.Exscan, Send: buffer(send), Recv: buffer(recv)}).With(kernelOf(f)))
}

func kernelOf[T any](f func(a, b T) T) kernel.Func {
	if f == nil {
		return nil
	}
	return kernel.Of(f)
}
