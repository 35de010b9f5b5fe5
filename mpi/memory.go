package mpi

import (
	"math"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/job"
)

// Alloc returns n zeroed elements of memory that every rank can address. Any call
// accepts it, and moves it with one copy and no system call. It is for large,
// long-lived buffers: it takes address space in units of 64 KiB, and the garbage
// collector does not free it, so unless it is freed it outlives the job. Its pages
// are in memory when it returns. If the shared heap, the machine or a cgroup has no
// room for them, the error is ErrNoMemory, and says which. Alloc is not collective.
func Alloc[T any](c *Comm, n int) ([]T, error) {
	block, err := c.alloc("Alloc", datatype.Of[T](), n)
	if err != nil || n == 0 {
		return nil, err
	}
	c.rank.memory.add(block)
	return datatype.Slice[T](block.bytes), nil
}

// Free releases memory that Alloc returned on this rank. It refuses memory that a
// request still holds.
func Free[T any](c *Comm, buf []T) error {
	const name = "Free"
	if cap(buf) == 0 {
		return nil
	}
	r, address := c.rank, overlay.Address(datatype.Bytes(buf[:1]))
	block := r.memory.find(address)
	if block != nil && address != overlay.Address(block.bytes) {
		return c.errorf(ErrArgument, name, "the slice starts %d bytes into the memory that Alloc returned", address-overlay.Address(block.bytes))
	}
	if block != nil && (block.loans.Load() > 0 || r.Engine != nil && r.Engine.Holds(block.bytes) || r.Library != nil && r.Library.Holds(block.bytes)) {
		return c.errorf(ErrArgument, name, "an operation in progress still holds the memory at %#x", address)
	}
	if block == nil || !r.memory.remove(block) {
		return c.errorf(ErrArgument, name, "Alloc did not return the memory at %#x on this rank, or it has been freed", address)
	}
	return c.release(name, block.allocation)
}

// An allocation is a piece of the shared heap, or with no ref of Go's.
type allocation struct {
	ref   job.Ref
	bytes []byte
}

func (c *Comm) heap() job.Heap { return c.rank.Engine.Member().Job().Heap() }

func (c *Comm) checkAlloc(name string, typ *datatype.Type, n int) error {
	switch {
	case typ.Err != nil:
		return c.errElement(name, typ)
	case n < 0:
		return c.errorf(ErrArgument, name, "length %d is negative", n)
	case n > math.MaxInt/2/typ.Size:
		return c.errorf(ErrNoMemory, name, "no machine has room for %d of %s", n, typ.Name)
	}
	return nil
}

func (c *Comm) alloc(name string, typ *datatype.Type, n int) (a allocation, err error) {
	if err := c.checkAlloc(name, typ, n); err != nil || n == 0 {
		return allocation{}, err
	}
	if c.rank.Engine == nil {
		a.bytes, err = job.Private(n * typ.Size)
	} else {
		a.ref, a.bytes, err = c.heap().Alloc(n*typ.Size, true)
	}
	if err != nil {
		return allocation{}, c.errorf(ErrNoMemory, name, "%w", err)
	}
	return a, nil
}

func (c *Comm) release(name string, block allocation) error {
	if block.ref == 0 {
		return nil
	}
	if err := c.heap().Free(block.ref, len(block.bytes)); err != nil {
		return c.errorf(ErrNoMemory, name, "%w", err)
	}
	return nil
}
