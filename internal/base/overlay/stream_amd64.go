//go:build !race

package overlay

// Stream copies src to the start of dst, which is no shorter and does not overlap
// it, without bringing dst into the cache.
func Stream(dst, src []byte) {
	dst = dst[:len(src)]
	head := copy(dst[:min(int(-Address(dst)%Line), len(dst))], src)
	tail := head + (len(src)-head)&^(Line-1)
	stream(dst[head:tail], src[head:tail])
	copy(dst[tail:], src[tail:])
}

// stream copies whole lines to a dst that starts on one, and then fences.
//
//go:noescape
func stream(dst, src []byte)
