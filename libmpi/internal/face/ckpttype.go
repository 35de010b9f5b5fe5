//go:build linux

package face

import (
	"fmt"
	"reflect"
	"runtime"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/typemap"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
)

// A longDouble is amd64's, whose padding must not make replicated values differ.
type longDouble struct {
	Value [10]byte
	_     [6]byte
}

// maxFields is how many runs of one predefined type a checkpoint names in a struct.
const maxFields = 1024

// leafOf returns the Go type as which a checkpoint knows a datatype's packed form. That is the
// predefined type's, if it is made of one. Otherwise it is a struct with a field of bytes for each,
// whose names keep it from being restored as another struct of the same size.
func leafOf(t *dataType) reflect.Type {
	switch {
	case t.Size == 0:
		return reflect.TypeFor[byte]()
	case t.Leaf != typemap.Mixed:
		leaf := leafType(t.Leaf)
		for _, scalar := range datatype.Scalars {
			if scalar.Kind() == leaf.element.Kind {
				return scalar
			}
		}
		return bytesOf(leaf, 1)
	}
	var fields []reflect.StructField
	if !t.Signature(func(kind uint32, n int) bool {
		leaf := leafType(kind)
		fields = append(fields, reflect.StructField{Name: fmt.Sprint(leaf.element.Name, "_", len(fields)), Type: bytesOf(leaf, n)})
		return len(fields) <= maxFields
	}) {
		return reflect.ArrayOf(t.Size, reflect.TypeFor[byte]())
	}
	return reflect.StructOf(fields)
}

// elementOf returns the Go type of one whole datatype, which is not empty.
func elementOf(t *dataType) reflect.Type {
	leaf := leafOf(t)
	if n := t.Size / int(leaf.Size()); n > 1 {
		return reflect.ArrayOf(n, leaf)
	}
	return leaf
}

// bytesOf returns a type that needs no alignment, for n of a predefined type.
func bytesOf(leaf *dataType, n int) reflect.Type {
	unit := reflect.TypeFor[byte]()
	if wide := leaf.handle == abi.LongDouble || leaf.handle == abi.CLongDoubleComplex || leaf.handle == abi.CxxLongDoubleComplex; wide && runtime.GOARCH == "amd64" {
		unit = reflect.TypeFor[longDouble]()
	}
	if size := n * leaf.Size; size != int(unit.Size()) {
		return reflect.ArrayOf(size/int(unit.Size()), unit)
	}
	return unit
}
