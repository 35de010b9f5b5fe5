package datatype

import (
	"math"
	"reflect"
)

// A layout is a polynomial hash of a sequence of scalars and padding bytes.
// Joining two is associative, which is why nesting does not show in an ID, and
// why an array takes time logarithmic in its length.
type layout struct {
	sum   uint64 // of symbol[i] * base^(count-1-i)
	shift uint64 // base^count
	count uint64
}

const (
	base    = 0x9e3779b97f4a7c15
	padding = firstHashed // the symbol for one byte between fields
)

var emptyLayout = layout{shift: 1}

func symbol(s ID) layout { return layout{sum: uint64(s), shift: base, count: 1} }

func (a layout) join(b layout) layout {
	return layout{sum: a.sum*b.shift + b.sum, shift: a.shift * b.shift, count: a.count + b.count}
}

func (a layout) repeat(n uintptr) layout {
	all := emptyLayout
	for ; n > 0; n >>= 1 {
		if n&1 != 0 {
			all = all.join(a)
		}
		a = a.join(a)
	}
	return all
}

func (a layout) id() ID {
	if a.count == 1 {
		return ID(a.sum)
	}
	h := mix(a.sum ^ mix(a.count))
	return firstHashed + ID(h%(math.MaxUint32+1-uint64(firstHashed)))
}

// mix makes every bit of the result depend on every bit of h.
func mix(h uint64) uint64 {
	for range 2 {
		h = (h ^ h>>32) * base
	}
	return h ^ h>>32
}

// layoutOf returns the layout of t, which holds no pointers.
func layoutOf(t reflect.Type) layout {
	if t.Size() == 0 {
		return emptyLayout
	}
	if id, ok := scalarIDs[t.Kind()]; ok {
		return symbol(id)
	}
	if t.Kind() == reflect.Array {
		return layoutOf(t.Elem()).repeat(uintptr(t.Len()))
	}
	all, end := emptyLayout, uintptr(0)
	for f := range t.Fields() {
		all = all.join(symbol(padding).repeat(f.Offset - end)).join(layoutOf(f.Type))
		end = f.Offset + f.Type.Size()
	}
	return all.join(symbol(padding).repeat(t.Size() - end))
}

// scalarIDs assumes 64-bit words, which every supported platform has.
var scalarIDs = map[reflect.Kind]ID{
	reflect.Bool:       idBool,
	reflect.Int:        idInt64,
	reflect.Int8:       idInt8,
	reflect.Int16:      idInt16,
	reflect.Int32:      idInt32,
	reflect.Int64:      idInt64,
	reflect.Uint:       idUint64,
	reflect.Uint8:      Byte,
	reflect.Uint16:     idUint16,
	reflect.Uint32:     idUint32,
	reflect.Uint64:     idUint64,
	reflect.Uintptr:    idUint64,
	reflect.Float32:    idFloat32,
	reflect.Float64:    idFloat64,
	reflect.Complex64:  idComplex64,
	reflect.Complex128: idComplex128,
}

// Scalars has one type for each layout of a scalar.
var Scalars = []reflect.Type{
	reflect.TypeFor[bool](), reflect.TypeFor[int8](), reflect.TypeFor[int16](), reflect.TypeFor[int32](), reflect.TypeFor[int64](),
	reflect.TypeFor[uint8](), reflect.TypeFor[uint16](), reflect.TypeFor[uint32](), reflect.TypeFor[uint64](),
	reflect.TypeFor[float32](), reflect.TypeFor[float64](), reflect.TypeFor[complex64](), reflect.TypeFor[complex128](),
}
