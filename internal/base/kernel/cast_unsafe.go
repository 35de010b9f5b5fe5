package kernel

import "unsafe"

// elements views b as elements of type T, which holds no pointers. It panics
// unless they are whole and aligned.
//
// On a short input this is most of a kernel's work, so it stays small enough
// to inline, and reuses b's header to avoid the checks of unsafe.Slice.
func elements[T any](b []byte) []T {
	var elem T
	size, addr := max(int(unsafe.Sizeof(elem)), 1), uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	if (len(b)%size != 0 || addr%unsafe.Alignof(elem) != 0) && len(b) > 0 {
		panic("kernel: operand is not whole, aligned elements")
	}
	n := len(b) / size
	return (*(*[]T)(unsafe.Pointer(&b)))[:n:n]
}
