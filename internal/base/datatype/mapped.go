package datatype

import "github.com/shmrun/shmrun/internal/base/overlay"

// Load copies to the start of dst a part of buf, which is the Bytes of a buffer of t.
func (t *Type) Load(dst, buf, part []byte) {
	if t.Map == nil {
		overlay.Copy(dst, part)
	} else {
		t.Map.Pack(dst[:len(part)], t.base(buf), int(address(part)-address(buf)))
	}
}

// Pack fills packed from the start of a buffer of t, which has a Map.
func (t *Type) Pack(packed, buf []byte) { t.Map.Pack(packed, t.base(buf), 0) }

// Unpack is the inverse of Pack.
func (t *Type) Unpack(packed, buf []byte) { t.Map.Unpack(packed, t.base(buf), 0) }

// PackedCopy returns the packed form of a buffer of t, in memory of its own.
func (t *Type) PackedCopy(buf []byte) []byte {
	packed := Aligned(len(buf))
	t.Load(packed, buf, buf)
	return packed
}

// Store copies src to the start of a part of buf, as far as that has room.
func (t *Type) Store(buf, part, src []byte) {
	if t.Map == nil {
		overlay.Copy(part, src)
	} else {
		t.Map.Unpack(src[:min(len(src), len(part))], t.base(buf), int(address(part)-address(buf)))
	}
}

// Move copies all of a buffer of from to one of t, and reports whether it could; see [typemap.Type.Move].
// Both have a Map.
func (t *Type) Move(buf []byte, from *Type, src []byte) bool {
	return len(buf) == t.Map.Size && len(src) == len(buf) && t.Map.Move(t.base(buf), from.Map, from.base(src))
}

func (t *Type) base(buf []byte) uintptr { return address(buf) - uintptr(t.Map.TrueLB) }

// Packed returns t without a Map.
func (t *Type) Packed() *Type {
	if t.Map == nil {
		return t
	}
	packed := *t
	packed.Map = nil
	return &packed
}

// Shares reports whether two buffers are known to have a byte in common. Those with a Map
// may interleave, so nothing is known of them.
func Shares(a []byte, of *Type, b []byte, bOf *Type) bool {
	return Overlap(a, b) && of.Map == nil && bOf.Map == nil
}
