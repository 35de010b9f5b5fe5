package bench

import "unsafe"

const (
	pageBytes  = 4096
	floatBytes = 8
)

// A buffer is the same memory as bytes and as numbers.
type buffer struct {
	bytes  []byte
	floats []float64
}

// slack is how many numbers more than it needs alignedBuffer must be given.
const slack = pageBytes / floatBytes

// alignedBuffer returns length bytes of memory that start on a page.
func alignedBuffer(memory []float64, length int) buffer {
	skip := -uintptr(unsafe.Pointer(&memory[0])) % pageBytes / floatBytes
	floats := memory[skip:]
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&floats[0])), len(floats)*floatBytes)
	return buffer{bytes[:length:length], floats[:length/floatBytes]}
}
