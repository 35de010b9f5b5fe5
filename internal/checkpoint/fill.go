package checkpoint

import (
	"bytes"
	"iter"
	"reflect"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/saved"
)

// A filler makes live variables equal to decoded values, in the memory that they
// already point to where it can.
//
// Two variables may share memory now that they did not share when they were saved, as
// after best := current. Filling one then overwrites the other. So finish compares
// each with its decoded value again, and points any that differs at the decoded
// value's own memory. That repair is impossible for a variable or a part of one, so
// nothing is filled in place that lies within something else.
type filler struct {
	unfilled map[span]bool    // the pointees that may be filled, each once
	embedded map[uintptr]bool // the starts of slices that may not be
	repairs  []func()         // for finish to run, inner values first
}

func (f *filler) later(repair func()) { f.repairs = append(f.repairs, repair) }

func (f *filler) finish() {
	for _, repair := range f.repairs {
		repair()
	}
}

// fill sets dst, which is addressable, to src, which it may keep. They lie depth
// references below a registered variable.
func (f *filler) fill(dst, src reflect.Value, depth int) {
	switch kind := dst.Kind(); {
	case hasParts(dst.Type()):
		for to, from := range parts(dst, src) {
			f.fill(to, from, depth)
		}
	case !bothRefer(dst, src) || depth == maxFillDepth:
		dst.Set(src)
	case kind == reflect.Pointer:
		f.pointer(dst, src, depth+1)
	case kind == reflect.Map:
		f.entries(dst, src, depth+1)
	case saved.IsRaw(dst.Type()):
		f.memory(dst, src)
	default:
		f.elements(dst, src, depth+1)
	}
}

// pointer fills what dst points to if it may, and otherwise has finish check it.
func (f *filler) pointer(dst, src reflect.Value, depth int) {
	if s := spanOf(pointeeSpan, dst); f.unfilled[s] {
		delete(f.unfilled, s)
		f.fill(dst.Elem(), src.Elem(), depth)
		return
	}
	f.later(func() {
		if !codec.Equal(dst, src) {
			dst.Set(src)
		}
	})
}

// memory fills a slice whose elements hold no pointers, in place if it has room.
func (f *filler) memory(dst, src reflect.Value) {
	if dst.Cap() < src.Len() {
		dst.Set(src)
		return
	}
	if dst.SetLen(src.Len()); !f.embedded[dst.Pointer()] {
		reflect.Copy(dst, src)
	}
	f.later(func() {
		if !bytes.Equal(datatype.BytesOf(dst), datatype.BytesOf(src)) {
			dst.Set(src)
		}
	})
}

// elements makes a new slice, whose elements point where the old ones did.
func (f *filler) elements(dst, src reflect.Value, depth int) {
	made := reflect.MakeSlice(dst.Type(), src.Len(), src.Len())
	reflect.Copy(made, dst)
	dst.Set(made)
	for i := range made.Len() {
		f.fill(made.Index(i), src.Index(i), depth)
	}
}

// entries is elements for a map.
func (f *filler) entries(dst, src reflect.Value, depth int) {
	for key, stored := range src.Seq2() {
		if old := dst.MapIndex(key); old.IsValid() {
			elem := reflect.New(old.Type()).Elem()
			elem.Set(old)
			f.fill(elem, stored, depth)
			f.later(func() { src.SetMapIndex(key, elem) })
		}
	}
	dst.Set(src)
}

// hasParts reports whether t is a struct or an array that is filled part by part.
func hasParts(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && walkable(t) || t.Kind() == reflect.Array && datatype.For(t.Elem()).Err != nil
}

// parts pairs the fields or elements of two values of such a type.
func parts(dst, src reflect.Value) iter.Seq2[reflect.Value, reflect.Value] {
	return func(yield func(to, from reflect.Value) bool) {
		if dst.Kind() == reflect.Array {
			for i := range dst.Len() {
				if !yield(dst.Index(i), src.Index(i)) {
					return
				}
			}
			return
		}
		for i := range dst.NumField() {
			if !holdsNothing(dst.Type().Field(i)) && !yield(dst.Field(i), src.Field(i)) {
				return
			}
		}
	}
}

// bothRefer reports whether dst and src are pointers, slices or maps, and not nil.
func bothRefer(dst, src reflect.Value) bool {
	kind := dst.Kind()
	return (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && !dst.IsNil() && !src.IsNil()
}

// walkable reports whether reflection can set all of a struct, field by field.
func walkable(t reflect.Type) bool {
	for field := range t.Fields() {
		embedded := field.Anonymous && field.Type.Kind() == reflect.Struct && walkable(field.Type)
		if !field.IsExported() && !holdsNothing(field) && !embedded {
			return false
		}
	}
	return true
}

func holdsNothing(field reflect.StructField) bool { return field.Name == "_" || field.Type.Size() == 0 }
