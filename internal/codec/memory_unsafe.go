package codec

import (
	"reflect"
	"unsafe"
)

// memoryOf returns the bytes of v, a slice or an addressable array of numbers.
// They are little-endian on every supported platform.
func memoryOf(v reflect.Value) []byte {
	size := v.Len() * int(v.Type().Elem().Size())
	if v.Kind() == reflect.Array {
		v = v.Addr()
	}
	return unsafe.Slice((*byte)(v.UnsafePointer()), size)
}
