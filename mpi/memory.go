package mpi

import (
	"math"
	"sync"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/datatype"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/overlay"
)

// Alloc returns n zeroed elements of memory that every rank can address. Any call
// accepts it, and moves it with one copy and no system call. It is for large,
// long-lived buffers: it takes address space in units of 64 KiB, and the garbage
// collector does not free it, so unless it is freed it outlives the job. Running
// out is ErrNoMemory. Alloc is not collective.
func Alloc[T any](c *Comm, n int) ([]T, error) {
	block, err := c.alloc("Alloc", datatype.Of[T](), n)
	if err != nil || n == 0 {
		return nil, err
	}
	m := &c.rank.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.blocks == nil {
		m.blocks, m.loans = map[uint64]allocation{}, map[*loan]struct{}{}
	}
	m.blocks[overlay.Address(block.bytes)] = block
	m.used.Store(true)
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
	block, ok := r.memory.find(address)
	if ok && (r.memory.lent(block.bytes) || r.Engine != nil && r.Engine.Holds(block.bytes) || r.Library != nil && r.Library.Holds(block.bytes)) {
		return c.errorf(ErrArgument, name, "an operation in progress still holds the memory at %#x", address)
	}
	if !ok || !r.memory.remove(address) {
		return c.errorf(ErrArgument, name, "Alloc did not return the memory at %#x on this rank, or it has been freed", address)
	}
	return c.release(name, block)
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

func (c *Comm) alloc(name string, typ *datatype.Type, n int) (allocation, error) {
	if err := c.checkAlloc(name, typ, n); err != nil || n == 0 {
		return allocation{}, err
	}
	if c.rank.Engine == nil {
		return allocation{bytes: datatype.Aligned(n * typ.Size)}, nil
	}
	ref, bytes, err := c.heap().Alloc(n*typ.Size, true)
	if err != nil {
		return allocation{}, c.errorf(ErrNoMemory, name, "%w", err)
	}
	return allocation{ref, bytes}, nil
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

// memory is what a rank has from Alloc, and the loans that its engine cannot see.
type memory struct {
	used   atomic.Bool
	mu     sync.Mutex
	blocks map[uint64]allocation // by address
	loans  map[*loan]struct{}
}

func (m *memory) find(address uint64) (allocation, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	block, ok := m.blocks[address]
	return block, ok
}

func (m *memory) remove(address uint64) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, ok := m.blocks[address]
	delete(m.blocks, address)
	return ok
}
