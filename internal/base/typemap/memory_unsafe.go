package typemap

import "unsafe"

// Memory returns the n bytes at an address.
//
//go:nocheckptr
func Memory(at uintptr, n int) []byte {
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, at)), n)
}

// copyStrided is copier.runs for runs that the compiler moves in one instruction.
//
//go:nocheckptr
func copyStrided[T uint32 | uint64 | [16]byte](bytes []byte, at uintptr, stride int, unpack bool) {
	var run T
	packed := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/int(unsafe.Sizeof(run)))
	element := func(i int) *T { return (*T)(unsafe.Add(nil, at+uintptr(i*stride))) }
	// Four at a time, which lets the processor have more cache misses in flight.
	// Unpacking goes backwards. Ghosts lie beside the cells that were just packed, and the last of
	// those are the likeliest to be in the cache and the TLB.
	for ; unpack && len(packed) >= 4; packed = packed[:len(packed)-4] {
		i, last := len(packed)-4, packed[len(packed)-4:]
		*element(i + 3), *element(i + 2), *element(i + 1), *element(i) = last[3], last[2], last[1], last[0]
	}
	for ; !unpack && len(packed) >= 4; packed, at = packed[4:], at+uintptr(4*stride) {
		packed[0], packed[1], packed[2], packed[3] = *element(0), *element(1), *element(2), *element(3)
	}
	for i := range packed {
		if unpack {
			*element(i) = packed[i]
		} else {
			packed[i] = *element(i)
		}
	}
}

// words copies the leading parts that are each one run of eight bytes, as most of an index
// list's are, and returns how many there were.
//
//go:nocheckptr
func (c *copier) words(parts []part, base uintptr) (n int) {
	packed := c.packed[c.done:]
	for ; n < len(parts) && parts[n].word && len(packed) >= 8; n++ {
		at := (*[8]byte)(unsafe.Add(nil, base+uintptr(parts[n].disp)))
		if c.unpack {
			*at = [8]byte(packed)
		} else {
			*(*[8]byte)(packed) = *at
		}
		packed = packed[8:]
	}
	c.done += 8 * n
	return n
}

// moveWords copies n runs of eight bytes.
//
//go:nocheckptr
func moveWords(dst uintptr, dstStride int, src uintptr, srcStride, n int) {
	word := func(at uintptr, i, stride int) *uint64 { return (*uint64)(unsafe.Add(nil, at+uintptr(i*stride))) }
	for ; n >= 4; n -= 4 {
		*word(dst, 0, dstStride), *word(dst, 1, dstStride), *word(dst, 2, dstStride), *word(dst, 3, dstStride) =
			*word(src, 0, srcStride), *word(src, 1, srcStride), *word(src, 2, srcStride), *word(src, 3, srcStride)
		dst, src = dst+uintptr(4*dstStride), src+uintptr(4*srcStride)
	}
	for range n {
		*(*uint64)(unsafe.Add(nil, dst)) = *(*uint64)(unsafe.Add(nil, src))
		dst, src = dst+uintptr(dstStride), src+uintptr(srcStride)
	}
}
