package mpi

import (
	"sync"

	"github.com/shmrun/shmrun/internal/datatype"
)

// A scratch is memory for the length of one operation, aligned for any element.
type scratch struct{ bytes []byte }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func borrow(n int) *scratch {
	s := scratches.Get().(*scratch)
	if cap(s.bytes) < n {
		s.bytes = datatype.Aligned(n)
	}
	s.bytes = s.bytes[:n]
	return s
}

func (s *scratch) release() { scratches.Put(s) }
