package view

import (
	"slices"
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/typemap"
)

// Map returns the shape as a type whose base is the start of a slice, for elements of a size.
// The shape must have passed [Shape.Check] for such a slice.
func (s *Shape) Map(elemSize int) *typemap.Type {
	t := typemap.Basic(elemSize, 1, 0)
	var b typemap.Builder
	for _, r := range s.runs {
		b.Block(r.offset, elemSize, r.length, t)
	}
	for _, part := range s.parts {
		b.Block(0, 0, 1, part.Map(elemSize))
	}
	if s.runs == nil && s.parts == nil && s.length != 0 {
		t = must(typemap.Vector(s.inner.count, s.blockLen, s.inner.stride, elemSize, t))
		for i := len(s.outer) - 1; i >= 0; i-- {
			t = must(typemap.Vector(s.outer[i].count, 1, s.outer[i].stride, elemSize, t))
		}
		b.Block(s.offset, elemSize, 1, t)
	}
	return must(b.Type())
}

// Join returns the shape that selects what each of some others does, in turn. They must be fit for any
// use, and have no element in common if the result is to be received into.
func Join(parts []Shape) Shape {
	if len(parts) == 1 {
		return parts[0]
	}
	s := Shape{parts: parts, latest: new(atomic.Pointer[mapping])}
	for _, part := range parts {
		s.length, s.end = s.length+part.length, max(s.end, part.end)
	}
	return s
}

// must is for a type that Check has found to be within the limits.
func must(t *typemap.Type, err error) *typemap.Type {
	if err != nil {
		panic(err)
	}
	return t
}

// A mapping is the datatype of the elements that a shape selects among those of a type.
type mapping struct {
	of     *datatype.Type
	mapped datatype.Type
}

// Select returns the elements of b that s selects. The shape must have passed [Shape.Check] for
// b. The result is b's own memory, unless s repeats so many elements that they would not fit
// there. Then it is a copy, which suits a shape that can only be sent.
func (s *Shape) Select(b datatype.Buffer) datatype.Buffer {
	if offset, ok := s.Contiguous(); ok {
		return b.Part(offset*b.Type.Size, s.length, b.Type)
	}
	m := s.latest.Load()
	if m == nil || m.of != b.Type {
		m = s.mapFor(b.Type)
	}
	start := m.mapped.Map.TrueLB
	if start+s.length*b.Type.Size <= b.Count*b.Type.Size {
		return b.Part(start, s.length, &m.mapped)
	}
	packed := datatype.Aligned(s.length * b.Type.Size)
	m.mapped.Pack(packed, b.Bytes()[start:])
	return b.Type.Over(packed)
}

func (s *Shape) mapFor(t *datatype.Type) *mapping {
	m := &mapping{t, *t}
	m.mapped.Map = s.Map(t.Size)
	s.latest.Store(m)
	return m
}

// FirstOverlap returns the first of some shapes that selects an element which an earlier one
// does, or -1. All must have passed [Shape.Check] for receiving into n elements.
func FirstOverlap(shapes []*Shape, n int) int {
	taken := datatype.BufferOf(datatype.Aligned(n))
	for i, s := range shapes {
		b := s.Select(taken)
		if slices.Contains(b.Type.PackedCopy(b.Bytes()), 1) {
			return i
		}
		b.Type.Store(b.Bytes(), b.Bytes(), slices.Repeat([]byte{1}, s.length))
	}
	return -1
}
