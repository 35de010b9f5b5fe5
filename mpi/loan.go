package mpi

import (
	"slices"

	"github.com/shmrun/shmrun/internal/datatype"
)

// A loan is the buffers of a request that is not one send or receive.
type loan [][]byte

func (m *memory) lent(block []byte) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for l := range m.loans {
		if slices.ContainsFunc(*l, func(buf []byte) bool { return datatype.Overlap(buf, block) }) {
			return true
		}
	}
	return false
}

// lend keeps Free from the buffers until the request, which it returns, completes.
func (r *rank) lend(to Request, bufs ...[]byte) Request {
	m := &r.memory
	if !m.used.Load() || to == (Request{}) {
		return to
	}
	l := loan(slices.Clone(bufs))
	m.mu.Lock()
	m.loans[&l] = struct{}{}
	m.mu.Unlock()
	to.OnComplete(func(Status, error) {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.loans, &l)
	})
	return to
}
