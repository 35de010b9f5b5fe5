package view

import (
	"fmt"
	"math"
	"sync/atomic"
)

// A Shape selects elements of a slice, in order. The zero Shape selects none.
type Shape struct {
	length int // elements selected
	end    int // one past the highest index selected

	// A regular shape is a block of blockLen elements at offset, repeated
	// along inner, and the result repeated along each axis of outer, last
	// first.
	offset   int
	blockLen int
	inner    axis
	outer    []axis

	// An irregular shape is two or more runs.
	runs []run

	// A joined shape is two or more others.
	parts []Shape

	flaw   *flaw                    // nil for a shape that is fit for any use
	latest *atomic.Pointer[mapping] // what Select last made; nil if the shape is contiguous
}

// An axis repeats something count times, stride elements apart.
type axis struct{ count, stride int }

// A run is length consecutive elements.
type run struct{ offset, length int }

// A flaw is what a constructor found wrong with a shape.
type flaw struct {
	invalid  error // a bad argument; if nil, the shape can still be sent
	repeated int   // otherwise, an index that is selected more than once
}

// maxLength bounds a shape that repeats elements. Any other is no longer than its slice.
const maxLength = min(1<<40, math.MaxInt)

// Len returns the number of elements selected, counting repeats.
func (s *Shape) Len() int { return s.length }

// End returns the least length of a slice that s stays inside.
func (s *Shape) End() int { return s.end }

// Check reports whether s is well formed and stays inside a slice of bufLen
// elements. A shape that is received into must also select no element twice.
func (s *Shape) Check(bufLen int, receiving bool) error {
	switch {
	case s.flaw != nil && s.flaw.invalid != nil:
		return s.flaw.invalid
	case s.end > bufLen:
		return fmt.Errorf("view selects index %d of a slice of length %d", s.end-1, bufLen)
	case s.length > maxLength:
		return fmt.Errorf("view selects %d elements, and the limit is %d", s.length, maxLength)
	case s.flaw != nil && receiving:
		return fmt.Errorf("view selects index %d more than once, so it cannot be received into", s.flaw.repeated)
	}
	return nil
}

// Contiguous reports whether s selects exactly buf[offset:offset+s.Len()], in
// order, and so needs no packing. An empty shape is contiguous at offset 0.
func (s *Shape) Contiguous() (offset int, ok bool) {
	if s.flaw != nil || s.blockLen != s.length {
		return 0, false
	}
	return s.offset, true
}
