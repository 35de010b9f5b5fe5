package core

import (
	"math/bits"
	"sync"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// memory is what a rank has from Alloc, Share and its windows. It finds the block that holds an address
// with a few look-ups, however many blocks there are.
type memory struct {
	scales atomic.Uint64 // a bit for each scale that a block has had
	mu     sync.Mutex
	blocks map[blockKey]*block
}

// A block is an allocation, and how many requests that the engine cannot see hold it.
type block struct {
	allocation
	loans  atomic.Int32
	shared bool // other ranks hold it too
	window bool // only the freeing of its window releases it
}

// A blockKey is the scale of a block, which is log₂ of its length rounded down, and
// its address in units of that scale. Blocks do not overlap, so no two have one key.
type blockKey struct {
	scale int
	unit  uint64
}

func (a allocation) key() blockKey {
	scale := bits.Len(uint(len(a.bytes))) - 1
	return blockKey{scale, overlay.Address(a.bytes) >> scale}
}

func (m *memory) add(b *block) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.blocks == nil {
		m.blocks = map[blockKey]*block{}
	}
	m.blocks[b.key()] = b
	m.scales.Store(m.scales.Load() | 1<<b.key().scale)
}

// find returns the block that holds an address, or nil.
func (m *memory) find(address uint64) *block {
	m.mu.Lock()
	defer m.mu.Unlock()
	for scales := m.scales.Load(); scales != 0; scales &= scales - 1 {
		scale := bits.TrailingZeros64(scales)
		for back := range uint64(3) { // a block is shorter than two units
			b := m.blocks[blockKey{scale, address>>scale - back}]
			if b != nil && address-overlay.Address(b.bytes) < uint64(len(b.bytes)) {
				return b
			}
		}
	}
	return nil
}

// remove reports false if another goroutine has removed the block first.
func (m *memory) remove(b *block) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	ours := m.blocks[b.key()] == b
	if ours {
		delete(m.blocks, b.key())
	}
	return ours
}

// inUse reports whether an operation in progress holds any of a block.
func (r *Rank) inUse(b *block) bool {
	held := func() bool { return b.loans.Load() > 0 || r.base.Holds(b.bytes) }
	if !held() {
		return false
	}
	// The program may have heard from the receiver that a send is over, before we have looked.
	r.Pool.Try(func() bool { return true })
	return held()
}

// lend keeps Free from the buffers until the request, which it returns, completes.
// It is for requests that are not one send or receive of those buffers.
func (r *Rank) lend(to Request, bufs ...[]byte) Request {
	if r.memory.scales.Load() == 0 || to == (Request{}) {
		return to
	}
	for _, buf := range bufs {
		if len(buf) == 0 {
			continue
		}
		if b := r.memory.find(overlay.Address(buf)); b != nil {
			b.loans.Inc()
			r.Pool.After(to, func(Status, error) { b.loans.Dec() })
		}
	}
	return to
}
