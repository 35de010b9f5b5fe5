package view

// Pack copies the elements of buf that s selects to dst, which has s.Len()
// elements and does not overlap them. The shape must have passed
// [Shape.Check] for buf.
func Pack[T any](s Shape, dst, buf []T) {
	if s.runs == nil {
		packRegular(&s, s.outer, s.offset, dst, buf)
		return
	}
	for _, r := range s.runs {
		if r.length == 1 {
			dst[0] = buf[r.offset]
		} else {
			copy(dst[:r.length], buf[r.offset:r.offset+r.length])
		}
		dst = dst[r.length:]
	}
}

// Unpack copies src to the elements of buf that s selects. If src is shorter
// than s.Len(), the remaining elements are left alone. The shape must have
// passed [Shape.Check] for receiving into buf.
func Unpack[T any](s Shape, buf, src []T) {
	if s.runs == nil {
		unpackRegular(&s, s.outer, s.offset, buf, src)
		return
	}
	for _, r := range s.runs {
		switch {
		case len(src) == 0:
			return
		case r.length == 1:
			buf[r.offset], src = src[0], src[1:]
		default:
			src = src[copy(buf[r.offset:r.offset+r.length], src):]
		}
	}
}

// packRegular packs the part of s that starts at off and spans the axes in
// outer. It returns the rest of dst.
func packRegular[T any](s *Shape, outer []axis, off int, dst, buf []T) []T {
	count, stride, blockLen := s.inner.count, s.inner.stride, s.blockLen
	switch {
	case len(outer) > 0:
		for i := range outer[0].count {
			dst = packRegular(s, outer[1:], off+i*outer[0].stride, dst, buf)
		}
	case blockLen == 1:
		for i := range dst[:count] {
			dst[i] = buf[off]
			off += stride
		}
		dst = dst[count:]
	default:
		for range count {
			dst = dst[copy(dst[:blockLen], buf[off:off+blockLen]):]
			off += stride
		}
	}
	return dst
}

// unpackRegular is the inverse of packRegular. It returns the rest of src.
func unpackRegular[T any](s *Shape, outer []axis, off int, buf, src []T) []T {
	count, stride, blockLen := s.inner.count, s.inner.stride, s.blockLen
	switch {
	case len(outer) > 0:
		for i := 0; i < outer[0].count && len(src) > 0; i++ {
			src = unpackRegular(s, outer[1:], off+i*outer[0].stride, buf, src)
		}
	case blockLen == 1:
		count = min(count, len(src))
		for i := range src[:count] {
			buf[off] = src[i]
			off += stride
		}
		src = src[count:]
	default:
		for ; count > 0 && len(src) > 0; count-- {
			src = src[copy(buf[off:off+blockLen], src):]
			off += stride
		}
	}
	return src
}
