package typemap

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// A model is a type map as the standard writes one: every leaf, with its displacement.
type model struct {
	leaves []leaf
	lb, ub int
	empty  bool // it has no bounds to give to a type that it is part of
}

type leaf struct{ disp, size int }

// add appends a copy of old at a displacement.
func (m *model) add(old model, disp int) {
	for _, l := range old.leaves {
		m.leaves = append(m.leaves, leaf{l.disp + disp, l.size})
	}
	switch {
	case old.empty:
	case m.empty:
		m.lb, m.ub, m.empty = old.lb+disp, old.ub+disp, false
	default:
		m.lb, m.ub = min(m.lb, old.lb+disp), max(m.ub, old.ub+disp)
	}
}

func (m *model) block(old model, disp, count int) {
	for i := range count {
		m.add(old, disp+i*(old.ub-old.lb))
	}
}

func must(t *Type, err error) *Type {
	if err != nil {
		panic(err)
	}
	return t
}

// random returns a nested type, and its model.
func random(r *rand.Rand, depth int) (*Type, model) {
	if depth == 0 {
		size := []int{1, 2, 4, 8, 16}[r.IntN(5)]
		return Basic(size, 1, uint32(size)), model{leaves: []leaf{{0, size}}, ub: size}
	}
	old, inner := random(r, depth-1)
	m := model{empty: true}
	switch r.IntN(5) {
	case 0:
		count := r.IntN(4)
		m.block(inner, 0, count)
		return must(Contiguous(count, old)), m
	case 1:
		count, length, stride := r.IntN(5), 1+r.IntN(2), r.IntN(200)-100
		for i := range count {
			m.block(inner, i*stride, length)
		}
		return must(Vector(count, length, stride, 1, old)), m
	case 2:
		m = model{leaves: inner.leaves, lb: r.IntN(20) - 10}
		m.ub = m.lb + r.IntN(100) - 20
		return must(Resized(old, m.lb, m.ub-m.lb)), m
	case 3:
		s := Selection{Size: 1 + r.IntN(7), Start: r.IntN(4), Length: 1 + r.IntN(3)}
		s.Step = r.IntN(2) * (s.Length + r.IntN(3))
		for i := s.Start; i < s.Size; i++ {
			if i-s.Start < s.Length || s.Step != 0 && (i-s.Start)%s.Step < s.Length {
				m.add(inner, i*old.Extent())
			}
		}
		return must(Array([]Selection{s}, old)), model{leaves: m.leaves, ub: s.Size * old.Extent()}
	}
	var b Builder
	for next := 0; r.IntN(4) != 0; old, inner = random(r, r.IntN(depth)) {
		count := r.IntN(3)
		if r.IntN(2) == 0 { // otherwise it adjoins the last
			next = r.IntN(200) - 100
		}
		b.Block(next, 1, count, old)
		m.block(inner, next, count)
		next += count * old.Extent()
	}
	return must(b.Struct()), m
}

func TestRandomTypesAgreeWithTheirModels(t *testing.T) {
	contiguous := 0
	for seed := range uint64(5000) {
		r := rand.New(rand.NewPCG(seed, 0))
		typ, one := random(r, 1+r.IntN(4))
		if typ.LB != one.lb || typ.UB != one.ub || typ.Leaves != len(one.leaves) {
			t.Fatalf("seed %d: bounds %d and %d with %d leaves, want %d and %d with %d", seed, typ.LB, typ.UB, typ.Leaves, one.lb, one.ub, len(one.leaves))
		}
		count := 1 + r.IntN(3)
		var all model
		all.block(one, 0, count)
		var offsets []int // of each packed byte
		for n, l := range all.leaves {
			if got, whole := typ.LeavesIn(len(offsets)); got != n || !whole || typ.BytesIn(n) != len(offsets) {
				t.Fatalf("seed %d: %d bytes hold %d leaves, and %d leaves %d bytes", seed, len(offsets), got, n, typ.BytesIn(n))
			}
			if _, whole := typ.LeavesIn(len(offsets) + 1); whole != (l.size == 1) {
				t.Fatalf("seed %d: a leaf of %d bytes is whole after one: %v", seed, l.size, whole)
			}
			for i := range l.size {
				offsets = append(offsets, l.disp+i)
			}
		}
		if len(offsets) != count*typ.Size {
			t.Fatalf("seed %d: %d elements of size %d have %d bytes", seed, count, typ.Size, len(offsets))
		}
		if len(offsets) == 0 {
			continue
		}
		low, high, _ := typ.Span(count)
		if low != slices.Min(offsets) || high != slices.Max(offsets)+1 {
			t.Fatalf("seed %d: the span is from %d to %d", seed, low, high)
		}
		inOrder := true
		for i, offset := range offsets {
			inOrder = inOrder && offset == low+i
		}
		if typ.Contiguous(count) != inOrder {
			t.Fatalf("seed %d: Contiguous is %v for %v", seed, !inOrder, offsets)
		}
		if inOrder {
			contiguous++
		}
		checkCopies(t, r, typ, offsets, low, high)
	}
	if contiguous == 0 {
		t.Error("no type was contiguous")
	}
}

// checkCopies packs and unpacks in pieces that begin and end at any byte.
func checkCopies(t *testing.T, r *rand.Rand, typ *Type, offsets []int, low, high int) {
	source, got, want := overlay.Make(high-low), overlay.Make(high-low), make([]byte, high-low)
	for i := range source {
		source[i] = byte(1 + r.IntN(255))
	}
	packed := make([]byte, len(offsets))
	for from := 0; from < len(packed); {
		to := min(from+1+r.IntN(1<<r.IntN(10)), len(packed))
		typ.Pack(packed[from:to], uintptr(overlay.Address(source))-uintptr(low), from)
		typ.Unpack(packed[from:to], uintptr(overlay.Address(got))-uintptr(low), from)
		from = to
	}
	for i, offset := range offsets {
		if want[offset-low] = source[offset-low]; packed[i] != source[offset-low] {
			t.Fatalf("byte %d of the packed form is not the one at %d", i, offset)
		}
	}
	if !bytes.Equal(got, want) {
		t.Fatalf("unpacked %v, want %v", got, want)
	}
	var b Builder
	b.Block(0, 0, 1, typ)
	clear(got)
	to, from := uintptr(overlay.Address(got))-uintptr(low), uintptr(overlay.Address(source))-uintptr(low)
	if len(offsets) == typ.Size && (!typ.Move(to, typ, from) || !bytes.Equal(got, want)) {
		t.Fatal("moving one element differs from packing and unpacking it")
	}
	if b.Block(1, 1, 1, typ); typ.Size != 0 && typ.Move(to, must(b.Type()), from) {
		t.Fatal("moved from a longer type")
	}
}

// Each type has two rows of three leaves, so all have the same nesting. Their gaps differ.
func TestMoveFollowsTheStridesOfBothTypes(t *testing.T) {
	for _, size := range []int{4, 8} {
		var types []*Type
		for _, strides := range [][2]int{{1, 3}, {3, 1}, {2, 2}} {
			var b Builder
			for row, stride := range strides {
				b.Block(10*row+stride, size, 3, must(Resized(Basic(size, 1, 0), 0, stride*size)))
			}
			types = append(types, must(b.Type()))
		}
		source, packed := overlay.Make(20*size), make([]byte, 6*size)
		for i := range source {
			source[i] = byte(1 + i)
		}
		for i, from := range types {
			from.Pack(packed, uintptr(overlay.Address(source)), 0)
			for j, to := range types {
				got, want := overlay.Make(len(source)), overlay.Make(len(source))
				to.Unpack(packed, uintptr(overlay.Address(want)), 0)
				if !to.Move(uintptr(overlay.Address(got)), from, uintptr(overlay.Address(source))) || !bytes.Equal(got, want) {
					t.Errorf("moving leaves of %d bytes from type %d to type %d gave %v, want %v", size, i, j, got, want)
				}
			}
		}
	}
}

func TestStructIsPaddedAsInMPICH(t *testing.T) {
	double, char := Basic(8, 8, 1), Basic(1, 1, 2)
	short := must(Resized(double, 0, 12))
	for _, c := range []struct {
		first, last *Type
		extent      int
	}{{double, char, 24}, {short, char, 24}, {double, must(Resized(char, 0, 3)), 24}, {short, short, 28}, {must(Resized(Basic(32, 32, 3), 0, 1)), UpperBound, 16}} {
		var b Builder
		b.Block(0, 1, 1, c.first)
		b.Block(16, 1, 1, c.last)
		if got := must(b.Struct()).Extent(); got != c.extent {
			t.Errorf("the extent is %d, want %d", got, c.extent)
		}
	}
}

func TestMarkersOutrankData(t *testing.T) {
	var b Builder
	b.Block(3, 1, 1, LowerBound)
	b.Block(0, 1, 4, Basic(4, 4, 1))
	b.Block(9, 1, 1, UpperBound)
	if two := must(Contiguous(2, must(b.Struct()))); two.LB != 3 || two.UB != 15 || two.TrueLB != 0 || two.TrueUB != 22 {
		t.Errorf("the bounds are %+v", two)
	}
}

func TestLimits(t *testing.T) {
	deep := Basic(1, 1, 0)
	for range MaxDepth {
		deep = must(Contiguous(1, deep))
	}
	if _, err := Contiguous(1, deep); !errors.Is(err, errTooDeep) {
		t.Errorf("one level too many: %v", err)
	}
	large := must(Contiguous(1<<30, Basic(8, 8, 0)))
	if _, err := Contiguous(1<<30, large); !errors.Is(err, errTooLarge) {
		t.Errorf("2^63 bytes: %v", err)
	}
	if _, _, ok := large.Span(1 << 30); ok {
		t.Error("a span of 2^63 bytes is accepted")
	}
	if _, err := Vector(2, -1, 1, 1, large); err == nil {
		t.Error("a negative block length is accepted")
	}
}
