package saved

import (
	"fmt"
	"reflect"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/store"
)

// NilSlice is added to the shape of a raw section, to tell a nil slice from an empty one.
const NilSlice = 1 << 32

// IsRaw reports whether t is a slice whose memory is all there is to it.
func IsRaw(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && datatype.For(t.Elem()).Err == nil
}

// LabelOf returns the label of a section that holds a variable of type t.
func LabelOf(name string, t reflect.Type) (store.Label, error) {
	if !IsRaw(t) {
		return CodedLabel(store.Encoded, name, t)
	}
	l := store.Label{Kind: store.Raw, Name: name, Type: typeName(t), Shape: uint64(datatype.For(t.Elem()).ID), Dtype: dtypeOf(t.Elem())}
	if len(l.Dtype) > store.MaxDtype {
		return l, fmt.Errorf("%w: the fields of %s take more than %d bytes to describe", fault.ErrType, l.Type, store.MaxDtype)
	}
	return l, nil
}

// CodedLabel is LabelOf for a section that goes through the codec, whatever its type.
func CodedLabel(kind store.Kind, name string, t reflect.Type) (store.Label, error) {
	if err := codec.Check(t); err != nil {
		return store.Label{}, fmt.Errorf("%w: %w", fault.ErrType, err)
	}
	return store.Label{Kind: kind, Name: name, Type: typeName(t), Shape: codec.Shape(t)}, nil
}

func typeName(t reflect.Type) string { return fmt.Sprintf("%.200s", t) }

// Difference says how the types of two labels differ, or returns "" if data of one is data of
// the other.
func Difference(a, b store.Label) string {
	if a.Kind == store.Raw && b.Kind == store.Raw {
		if moved := compareFields(a.Dtype, b.Dtype); moved != "" {
			return moved
		}
		a.Shape, b.Shape = a.Shape&^NilSlice, b.Shape&^NilSlice
	}
	if a.Kind != b.Kind || a.Shape != b.Shape {
		return "differs in shape"
	}
	return ""
}

// Check fails unless e can be read as a value with a label and, if that is raw, elements of a size.
func (e Entry) Check(as store.Label, size int) error {
	if how := Difference(e.Label, as); how != "" {
		return fmt.Errorf("%w: %q was saved as %.200q, which %s from this program's %s", fault.ErrType, e.Name, e.Type, how, as.Type)
	}
	if e.Kind == store.Raw && (e.Size%int64(size) != 0 || e.Shape&NilSlice != 0 && e.Size != 0) {
		return fmt.Errorf("%w: %q has %d bytes, which is impossible for this %s", fault.ErrType, e.Name, e.Size, as.Type)
	}
	return nil
}

// Variable returns the variable that a user's pointer points to.
func Variable(ptr reflect.Value) (reflect.Value, error) {
	if ptr.Kind() != reflect.Pointer || ptr.IsNil() {
		return ptr, fmt.Errorf("%w: want a pointer to a variable, such as &x, that is not nil", fault.ErrArgument)
	}
	return ptr.Elem(), nil
}
