package typemap

import "sort"

// The limits on a type.
const (
	MaxDepth = 10_000  // of nesting
	MaxBytes = 1 << 60 // in its size, and between its base and any bound
)

// Mixed is the Leaf of a type that has more than one kind.
const Mixed = ^uint32(0)

// A Type is a type map. Its bounds are in bytes from the base of an element.
type Type struct {
	Size           int // of the packed form
	LB, UB         int // the difference is how far apart consecutive elements lie
	TrueLB, TrueUB int // of the data itself
	Leaves         int
	Leaf           uint32 // the kind of every leaf, or Mixed

	align              int
	depth              int
	dense              bool // the data is one run, in order
	markedLB, markedUB bool // a marker has fixed the bound
	resized            bool // some bound was set by hand
	parts              []part
}

// A part is a child, repeated.
type part struct {
	*Type
	disp, count, stride int
	before              int  // packed bytes in the earlier parts
	word                bool // it is the eight bytes at disp
}

// Basic returns a leaf. The caller chooses what kind means.
func Basic(size, align int, kind uint32) *Type {
	return &Type{Size: size, UB: size, TrueUB: size, Leaves: 1, Leaf: kind, align: align, dense: true}
}

// The markers of MPI-1, which fix a bound of any type that they are part of.
var (
	LowerBound = &Type{dense: true, markedLB: true, resized: true}
	UpperBound = &Type{dense: true, markedUB: true, resized: true}
)

// Extent returns the distance between consecutive elements. It may be negative.
func (t *Type) Extent() int { return t.UB - t.LB }

// Contiguous reports whether count elements are one run of memory, in packed order.
func (t *Type) Contiguous(count int) bool {
	return t.dense && (count <= 1 || t.Extent() == t.Size) || count == 0 || t.Size == 0
}

// Span returns the bounds of the data of count elements. It reports false if they or the
// packed size exceed MaxBytes.
func (t *Type) Span(count int) (low, high int, ok bool) {
	if count == 0 || t.Size == 0 {
		return 0, 0, true
	}
	var a arithmetic
	a.mul(count, t.Size)
	last := a.mul(count-1, t.Extent())
	return a.add(t.TrueLB, min(last, 0)), a.add(t.TrueUB, max(last, 0)), !a.overflow
}

// partAt returns the index of the part that holds a byte of the packed form.
func (t *Type) partAt(offset int) int {
	return sort.Search(len(t.parts), func(i int) bool { return t.parts[i].before > offset }) - 1
}

// LeavesIn returns how many leaves the first bytes of a packed message hold, and whether
// they end with a whole one.
func (t *Type) LeavesIn(bytes int) (leaves int, whole bool) {
	if t.Size == 0 {
		return 0, bytes == 0
	}
	leaves, bytes = bytes/t.Size*t.Leaves, bytes%t.Size
	if bytes == 0 || t.parts == nil {
		return leaves, bytes == 0
	}
	last := t.partAt(bytes)
	for _, p := range t.parts[:last] {
		leaves += p.count * p.Leaves
	}
	rest, whole := t.parts[last].LeavesIn(bytes - t.parts[last].before)
	return leaves + rest, whole
}

// Signature yields the leaves of one element in order, as runs: their kind and their number.
// It reports false if yield did.
func (t *Type) Signature(yield func(kind uint32, n int) bool) bool {
	if t.Leaf != Mixed {
		return t.Leaves == 0 || yield(t.Leaf, t.Leaves)
	}
	for _, p := range t.parts {
		for range p.count {
			if !p.Signature(yield) {
				return false
			}
		}
	}
	return true
}

// BytesIn is the inverse of LeavesIn.
func (t *Type) BytesIn(leaves int) int {
	if t.Leaves == 0 {
		return 0
	}
	bytes, leaves := leaves/t.Leaves*t.Size, leaves%t.Leaves
	for _, p := range t.parts {
		if leaves < p.count*p.Leaves {
			return bytes + p.before + p.BytesIn(leaves)
		}
		leaves -= p.count * p.Leaves
	}
	return bytes
}
