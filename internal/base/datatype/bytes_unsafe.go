package datatype

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Bytes returns the memory of s. T must hold no pointers.
func Bytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

// BytesOf returns the memory of v, a slice or an addressable array whose elements
// hold no pointers.
func BytesOf(v reflect.Value) []byte {
	size := v.Len() * int(v.Type().Elem().Size())
	if v.Kind() == reflect.Array {
		v = v.Addr()
	}
	return unsafe.Slice((*byte)(v.UnsafePointer()), size)
}

// Slice returns b as elements of T, which must hold no pointers. It panics
// unless b is aligned for T and holds whole elements. An empty b gives nil.
func Slice[T any](b []byte) []T {
	if len(b) == 0 {
		return nil
	}
	p := (*T)(unsafe.Pointer(unsafe.SliceData(b)))
	size, align := unsafe.Sizeof(*p), unsafe.Alignof(*p)
	if size == 0 || uintptr(len(b))%size != 0 || address(b)%align != 0 {
		panicSlice(address(b), len(b), size, align)
	}
	return unsafe.Slice(p, uintptr(len(b))/size)
}

func panicSlice(addr uintptr, n int, size, align uintptr) {
	panic(fmt.Sprintf("datatype: %d bytes at %#x are not whole elements of size %d and alignment %d", n, addr, size, align))
}

// Overlap reports whether a and b share any byte.
func Overlap(a, b []byte) bool {
	return len(a) > 0 && len(b) > 0 &&
		address(a) < address(b)+uintptr(len(b)) && address(b) < address(a)+uintptr(len(a))
}

// Same reports whether a and b have the same start and length. Empty slices
// have no start, so all are the same.
func Same(a, b []byte) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}

// Aligned returns n zeroed bytes on the heap, aligned for any element type.
//
//go:noinline
func Aligned(n int) []byte {
	// Inlined, a small make could land on the caller's stack, which moves.
	return Bytes(make([]uint64, (n+7)/8))[:n:n]
}

func address(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

// A Buffer is Count elements of a Type, which start at an address.
type Buffer struct {
	Addr  unsafe.Pointer
	Count int
	Type  *Type
}

// BufferOf returns the buffer that is s.
func BufferOf[T any](s []T) Buffer {
	return Buffer{unsafe.Pointer(unsafe.SliceData(s)), len(s), Of[T]()}
}

// Over returns the buffer of t's elements that fills mem.
func (t *Type) Over(mem []byte) Buffer {
	return Buffer{unsafe.Pointer(unsafe.SliceData(mem)), len(mem) / t.Size, t}
}

// Part returns count elements of t that start some bytes into the buffer. The caller has checked
// that they lie within it.
func (b Buffer) Part(bytes, count int, t *Type) Buffer {
	if count == 0 {
		return Buffer{Type: t}
	}
	return Buffer{unsafe.Add(b.Addr, bytes), count, t}
}

// Block returns the i'th of n equal parts of the buffer. If its type has a Map, they are
// whole elements of that.
func (b Buffer) Block(i, n int) Buffer {
	if b.Count /= n; b.Count == 0 {
		return Buffer{Type: b.Type}
	}
	stride := b.Count * b.Type.Size
	if m := b.Type.Map; m != nil {
		stride = stride / m.Size * m.Extent()
	}
	b.Addr = unsafe.Add(b.Addr, i*stride)
	return b
}

// Bytes returns the buffer's memory. The zero Buffer has none. If the type has a Map, the
// slice only stands for the packed form, and [Type.Load] and [Type.Store] reach its bytes.
func (b Buffer) Bytes() []byte {
	if b.Addr == nil {
		return nil
	}
	return unsafe.Slice((*byte)(b.Addr), b.Count*b.Type.Size)
}
