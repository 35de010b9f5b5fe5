package ckpt

import (
	"reflect"
	"unsafe"
)

// memoryOf returns the memory of a slice whose elements hold no pointers.
func memoryOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}
