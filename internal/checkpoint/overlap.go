package checkpoint

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/shmrun/shmrun/internal/saved"
)

// A span is live memory that a restore could fill in place.
type span struct {
	extent
	kind spanKind
	typ  reflect.Type // of a pointee
}

type spanKind uint8

const (
	variableSpan spanKind = iota
	pointeeSpan
	sliceSpan
)

// spans is all the memory that a restore could fill in place. One span may lie within
// another now, as after best := &all[0], although it did not when they were saved.
// Only the outer one may then be filled.
type spans []span

// spanOf returns the span that ptr points to.
func spanOf(kind spanKind, ptr reflect.Value) span {
	return span{extentOf(ptr), kind, ptr.Type().Elem()}
}

// addSlice adds the first n elements of a raw slice, if it has room for them.
func (s *spans) addSlice(slice reflect.Value, n int) {
	if start := slice.Pointer(); n > 0 && n <= slice.Cap() {
		*s = append(*s, span{extent: extent{start, start + uintptr(n)*slice.Type().Elem().Size()}, kind: sliceSpan})
	}
}

// addWithin adds what dst leads to, as far as filling it from src would go.
func (s *spans) addWithin(dst, src reflect.Value, depth int) {
	switch kind := dst.Kind(); {
	case hasParts(dst.Type()):
		for to, from := range parts(dst, src) {
			s.addWithin(to, from, depth)
		}
	case !bothRefer(dst, src) || depth == maxFillDepth:
	case kind == reflect.Pointer:
		*s = append(*s, spanOf(pointeeSpan, dst))
		s.addWithin(dst.Elem(), src.Elem(), depth+1)
	case kind == reflect.Map:
		for key, stored := range src.Seq2() {
			if old := dst.MapIndex(key); old.IsValid() {
				s.addWithin(old, stored, depth+1)
			}
		}
	case saved.IsRaw(dst.Type()):
		s.addSlice(dst, src.Len())
	default:
		for i := range min(dst.Len(), src.Len()) {
			s.addWithin(dst.Index(i), src.Index(i), depth+1)
		}
	}
}

// filler returns a filler that writes in place only what lies in nothing else. It may
// fill the pointees that lie in no other span. It may not fill a slice that lies in an
// array within a variable or such a pointee. Slices that only overlap each other are
// all filled, since one that is overwritten can be given other memory afterwards.
func (s spans) filler() *filler {
	slices.SortStableFunc(s, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(a.kind, b.kind))
	})
	f := &filler{unfilled: map[span]bool{}, embedded: map[uintptr]bool{}}
	var end, fixedEnd uintptr // of the spans so far, and of those among them that cannot move
	for _, next := range s {
		switch {
		case next.kind == sliceSpan:
			if next.start < fixedEnd {
				f.embedded[next.start] = true
			}
		case next.kind == variableSpan:
			fixedEnd = max(fixedEnd, next.end)
		case next.start >= end:
			f.unfilled[next], fixedEnd = true, next.end
		}
		end = max(end, next.end)
	}
	return f
}
