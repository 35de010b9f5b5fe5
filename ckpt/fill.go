package ckpt

import (
	"bytes"
	"reflect"
)

// A filler makes live variables equal to decoded values, in the memory that they
// already point to where it can.
//
// Two of them may share memory that they did not share when they were saved, as
// after best := current. Filling one then spoils the other, so finish looks again,
// and gives whatever is spoilt the decoded value's own memory.
type filler struct {
	filled  map[target]bool
	repairs []func() // inner values first
}

// A target is what a pointer points to.
type target struct {
	address uintptr
	typ     reflect.Type
}

func newFiller() *filler { return &filler{filled: map[target]bool{}} }

// reserve reports whether the caller is the first to fill what ptr points to.
func (f *filler) reserve(ptr reflect.Value) bool {
	t := target{ptr.Pointer(), ptr.Type().Elem()}
	first := !f.filled[t]
	f.filled[t] = true
	return first
}

func (f *filler) later(repair func()) { f.repairs = append(f.repairs, repair) }

func (f *filler) finish() {
	for _, repair := range f.repairs {
		repair()
	}
}

// fill sets dst, which is addressable, to src, which it may keep.
func (f *filler) fill(dst, src reflect.Value) {
	switch kind := dst.Kind(); {
	case kind == reflect.Struct && walkable(dst.Type()):
		for i := range dst.NumField() {
			if !holdsNothing(dst.Type().Field(i)) {
				f.fill(dst.Field(i), src.Field(i))
			}
		}
	case kind == reflect.Array && !isRaw(reflect.SliceOf(dst.Type().Elem())):
		for i := range dst.Len() {
			f.fill(dst.Index(i), src.Index(i))
		}
	case kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map || dst.IsNil() || src.IsNil():
		dst.Set(src)
	case kind == reflect.Pointer:
		f.pointer(dst, src)
	case kind == reflect.Map:
		f.entries(dst, src)
	case isRaw(dst.Type()):
		f.memory(dst, src)
	default:
		f.elements(dst, src)
	}
}

func (f *filler) pointer(dst, src reflect.Value) {
	if f.reserve(dst) {
		f.fill(dst.Elem(), src.Elem())
		return
	}
	f.later(func() {
		if !reflect.DeepEqual(dst.Interface(), src.Interface()) {
			dst.Set(src)
		}
	})
}

func (f *filler) memory(dst, src reflect.Value) {
	if dst.Cap() < src.Len() {
		dst.Set(src)
		return
	}
	dst.SetLen(src.Len())
	reflect.Copy(dst, src)
	f.later(func() {
		if !bytes.Equal(memoryOf(dst), memoryOf(src)) {
			dst.Set(src)
		}
	})
}

// elements makes a new slice, whose elements point where the old ones did.
func (f *filler) elements(dst, src reflect.Value) {
	made := reflect.MakeSlice(dst.Type(), src.Len(), src.Len())
	reflect.Copy(made, dst)
	dst.Set(made)
	for i := range made.Len() {
		f.fill(made.Index(i), src.Index(i))
	}
}

// entries is elements for a map.
func (f *filler) entries(dst, src reflect.Value) {
	for key, saved := range src.Seq2() {
		if old := dst.MapIndex(key); old.IsValid() {
			elem := reflect.New(old.Type()).Elem()
			elem.Set(old)
			f.fill(elem, saved)
			f.later(func() { src.SetMapIndex(key, elem) })
		}
	}
	dst.Set(src)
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
