package ckpt

import (
	"cmp"
	"reflect"
	"slices"
)

// A span is live memory that a restore could fill in place.
type span struct {
	start, end uintptr
	kind       spanKind
	typ        reflect.Type // of a pointee
}

type spanKind uint8

const (
	variableSpan spanKind = iota
	pointeeSpan
	sliceSpan
)

// spans is all such memory. One span may lie in another, as after best := &all[0],
// and need not have when they were saved. Only the outer one may then be filled.
type spans []span

// A target is what a pointer points to.
type target struct {
	address uintptr
	typ     reflect.Type
}

func targetOf(ptr reflect.Value) target { return target{ptr.Pointer(), ptr.Type().Elem()} }

func (s *spans) addTarget(kind spanKind, ptr reflect.Value) {
	t := targetOf(ptr)
	*s = append(*s, span{t.address, t.address + t.typ.Size(), kind, t.typ})
}

// addSlice adds the first n elements of a raw slice, if it has room for them.
func (s *spans) addSlice(slice reflect.Value, n int) {
	if start := slice.Pointer(); n > 0 && n <= slice.Cap() {
		*s = append(*s, span{start: start, end: start + uintptr(n)*slice.Type().Elem().Size(), kind: sliceSpan})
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
		s.addTarget(pointeeSpan, dst)
		s.addWithin(dst.Elem(), src.Elem(), depth+1)
	case kind == reflect.Map:
		for key, saved := range src.Seq2() {
			if old := dst.MapIndex(key); old.IsValid() {
				s.addWithin(old, saved, depth+1)
			}
		}
	case isRaw(dst.Type()):
		s.addSlice(dst, src.Len())
	default:
		for i := range min(dst.Len(), src.Len()) {
			s.addWithin(dst.Index(i), src.Index(i), depth+1)
		}
	}
}

// nesting returns the pointees that lie in no other span, and the starts of the
// slices that lie in an array of a variable or of such a pointee. Slices that only
// overlap each other are not among those: the loser can be given other memory.
func (s spans) nesting() (outermost map[target]bool, embedded map[uintptr]bool) {
	slices.SortStableFunc(s, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(a.kind, b.kind))
	})
	outermost, embedded = map[target]bool{}, map[uintptr]bool{}
	var end, fixedEnd uintptr // of the spans so far, and of those among them that cannot move
	for _, next := range s {
		switch {
		case next.kind == sliceSpan:
			if next.start < fixedEnd {
				embedded[next.start] = true
			}
		case next.kind == variableSpan:
			fixedEnd = max(fixedEnd, next.end)
		case next.start >= end:
			outermost[target{next.start, next.typ}], fixedEnd = true, next.end
		}
		end = max(end, next.end)
	}
	return outermost, embedded
}
