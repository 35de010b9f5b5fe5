// Package overlay views raw memory as the structures that processes share.
// Every cast checks bounds and alignment and returns an ordinary type. [Own], [Copy]
// and [Stream] steer such memory into, between and past the caches.
package overlay

import (
	"math/bits"
	"unsafe"
)

// Line is the size of a cache line. Words with different writers sit two
// lines apart, because prefetchers fetch lines in pairs.
const Line = 64

// At returns the T that starts mem. T must hold no pointers.
func At[T any](mem []byte) *T {
	return &Slice[T](mem, 1)[0]
}

// Slice returns the n values of T that start mem. T must hold no pointers.
func Slice[T any](mem []byte, n int) []T {
	var zero T
	over, size := bits.Mul(uint(n), uint(unsafe.Sizeof(zero)))
	if over != 0 || size > uint(len(mem)) || Address(mem)%uint64(unsafe.Alignof(zero)) != 0 {
		panic("overlay: memory is too short or misaligned")
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(mem))), n)
}

// Size returns the number of bytes that a T covers.
func Size[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}

// A Pad ends a struct that one rank writes all the time. It keeps the next object on the
// Go heap, which may be another goroutine rank's, out of the same pair of lines.
type Pad [2 * Line]byte

// Address returns the address of mem's first byte.
func Address(mem []byte) uint64 {
	return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(mem))))
}

// Borrow returns the n bytes at an address of this process. Whoever gave out
// the address keeps the memory alive, and off any goroutine stack, meanwhile.
func Borrow(address uint64, n int) []byte {
	word := uintptr(address)
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&word)), n)
}

// Make returns n zeroed bytes of the Go heap that start on a pair of lines.
func Make(n int) []byte {
	const align = 2 * Line
	mem := make([]byte, n+align)
	off := int(-Address(mem) % align)
	return mem[off : off+n : off+n]
}

// RoundUp returns the least multiple of unit, a power of two, not below n.
func RoundUp(n, unit int) int {
	return (n + unit - 1) &^ (unit - 1)
}
