package typemap

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
)

var (
	errTooLarge = errors.New("the type's size or one of its bounds exceeds 2^60 bytes")
	errTooDeep  = fmt.Errorf("the type is nested more than %d deep", MaxDepth)
)

// arithmetic remembers whether any result has exceeded MaxBytes.
type arithmetic struct{ overflow bool }

func magnitude(x int) uint64 { return uint64(max(x, -x)) }

func (a *arithmetic) mul(x, y int) int {
	high, low := bits.Mul64(magnitude(x), magnitude(y))
	a.overflow = a.overflow || high != 0 || low > min(MaxBytes, math.MaxInt)
	return x * y
}

func (a *arithmetic) add(x, y int) int {
	a.overflow = a.overflow || max(magnitude(x), magnitude(y), magnitude(x+y)) > MaxBytes
	return x + y
}

// A bound is the least of the values that it is given. Those from markers outrank the rest.
type bound struct {
	value        int
	seen, marked bool
}

func (b *bound) include(value int, marked bool) {
	if !b.seen || marked && !b.marked || marked == b.marked && value < b.value {
		*b = bound{value, true, marked}
	}
}

// A Builder makes a type from its parts, in packed order. The zero Builder has none.
type Builder struct {
	arithmetic
	t                      Type
	lb, ub, trueLB, trueUB bound // the upper ones negated
	scattered              bool
	last                   *Type
	varied                 bool // the parts are not all of one type
	err                    error
}

// Block adds count consecutive elements of old, which start index units from the base.
func (b *Builder) Block(index, unit, count int, old *Type) {
	if count != 0 { // an empty block may lie anywhere
		b.repeat(b.mul(index, unit), count, old.Extent(), old)
	}
}

func (b *Builder) repeat(disp, count, stride int, old *Type) {
	if count <= 0 {
		if count < 0 {
			b.err = fmt.Errorf("a count or block length is %d", count)
		}
		return
	}
	b.last, b.varied = old, b.varied || b.last != nil && b.last != old
	t, last := &b.t, b.mul(count-1, stride)
	low, high := b.add(disp, min(last, 0)), b.add(disp, max(last, 0))
	if old.Size != 0 || old.resized {
		b.lb.include(b.add(low, old.LB), old.markedLB)
		b.ub.include(-b.add(high, old.UB), old.markedUB)
	}
	t.depth, t.align, t.resized = max(t.depth, old.depth), max(t.align, old.align), t.resized || old.resized
	if old.Size == 0 {
		return
	}
	if t.Size == 0 {
		t.Leaf = old.Leaf
	} else if t.Leaf != old.Leaf {
		t.Leaf = Mixed
	}
	b.scattered = b.scattered || !old.dense || count > 1 && stride != old.Size || t.Size != 0 && disp+old.TrueLB != -b.trueUB.value
	b.trueLB.include(b.add(low, old.TrueLB), false)
	b.trueUB.include(-b.add(high, old.TrueUB), false)
	next := part{old, disp, count, stride, t.Size, count == 1 && old.dense && old.Size == 8 && old.TrueLB == 0}
	if count == 1 && !old.dense && len(old.parts) == 1 { // which saves a copier one level
		next = old.parts[0]
		next.disp, next.before = next.disp+disp, t.Size
	}
	t.parts = append(t.parts, next)
	t.Size, t.Leaves = b.add(t.Size, b.mul(count, old.Size)), t.Leaves+count*old.Leaves
}

// Type returns the type that has been built.
func (b *Builder) Type() (*Type, error) {
	t := b.t
	t.LB, t.UB, t.TrueLB, t.TrueUB = b.lb.value, -b.ub.value, b.trueLB.value, -b.trueUB.value
	t.markedLB, t.markedUB, t.dense = b.lb.marked, b.ub.marked, !b.scattered
	switch t.depth++; {
	case b.err != nil:
		return nil, b.err
	case b.overflow:
		return nil, errTooLarge
	case t.depth > MaxDepth:
		return nil, errTooDeep
	}
	return &t, nil
}

// Struct is Type, with the extent rounded up as a C compiler pads a struct. As in MPICH, that is
// left out only if a marker fixes a bound, or the parts are all of one type that has been resized.
func (b *Builder) Struct() (*Type, error) {
	t, err := b.Type()
	if err == nil && !t.markedLB && !t.markedUB && (b.varied || !t.resized) && t.align > 1 {
		t.UB += (t.align - t.Extent()%t.align) % t.align
	}
	return t, err
}

// Contiguous returns count consecutive elements of old.
func Contiguous(count int, old *Type) (*Type, error) {
	var b Builder
	b.Block(0, 0, count, old)
	return b.Type()
}

// Vector returns count blocks of old's elements, which start stride units apart.
func Vector(count, blockLength, stride, unit int, old *Type) (block *Type, err error) {
	if block = old; blockLength != 1 {
		if block, err = Contiguous(blockLength, old); err != nil {
			return nil, err
		}
	}
	var b Builder
	b.repeat(0, count, b.mul(stride, unit), block)
	return b.Type()
}

// Resized returns old with other bounds.
func Resized(old *Type, lb, extent int) (*Type, error) {
	var a arithmetic
	t := *old
	t.LB, t.UB, t.resized, t.markedLB, t.markedUB = lb, a.add(lb, extent), true, false, false
	if a.overflow {
		return nil, errTooLarge
	}
	return &t, nil
}
