package kernel

import "unsafe"

const unequalLengths = "kernel: operands differ in length"

// operands views the arguments of a Func as elements of type T, which holds no
// pointers. It panics if their lengths or alignment break Func's contract.
func operands[T any](dst, a, b []byte) (d, x, y []T) {
	if len(a) != len(dst) || len(b) != len(dst) {
		panic(unequalLengths)
	}
	if len(dst) == 0 {
		return nil, nil, nil
	}
	pd, px, py := unsafe.Pointer(&dst[0]), unsafe.Pointer(&a[0]), unsafe.Pointer(&b[0])
	size, align := unsafe.Sizeof(d[0]), unsafe.Alignof(d[0])
	if size == 0 || uintptr(len(dst))%size != 0 || (uintptr(pd)|uintptr(px)|uintptr(py))%align != 0 {
		panic("kernel: operands are not whole, aligned elements")
	}
	n := uintptr(len(dst)) / size
	return unsafe.Slice((*T)(pd), n), unsafe.Slice((*T)(px), n), unsafe.Slice((*T)(py), n)
}
