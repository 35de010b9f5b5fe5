package datatype

import (
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"
)

type (
	celsius float64
	point   struct{ X, Y float64 }
	padded  struct {
		A int8
		B float64
		C [3]int16
	}
)

// Checkpoints store IDs, so a change here breaks every existing one.
func TestIDsArePinned(t *testing.T) {
	for _, tc := range []struct {
		typ  *Type
		id   ID
		text string
	}{
		{Of[byte](), 0, "byte"},
		{Of[bool](), 2, "bool"},
		{Of[int8](), 3, "int8"},
		{Of[int16](), 4, "int16"},
		{Of[int32](), 5, "int32"},
		{Of[int64](), 6, "int64"},
		{Of[int](), 6, "int64"},
		{Of[uint16](), 7, "uint16"},
		{Of[uint32](), 8, "uint32"},
		{Of[uint64](), 9, "uint64"},
		{Of[uint](), 9, "uint64"},
		{Of[uintptr](), 9, "uint64"},
		{Of[float32](), 10, "float32"},
		{Of[float64](), 11, "float64"},
		{Of[celsius](), 11, "float64"},
		{Of[complex64](), 12, "complex64"},
		{Of[complex128](), 13, "complex128"},
		{Of[point](), 0xda4bf6d6, "a struct or array with layout da4bf6d6"},
		{Of[padded](), 0x0fa8d4f4, "a struct or array with layout 0fa8d4f4"},
		{Of[[1 << 20]byte](), 0x401306c9, "a struct or array with layout 401306c9"},
	} {
		if got := tc.typ; got.Err != nil || got.ID != tc.id || got.ID.String() != tc.text {
			t.Errorf("%s: ID %#x (%v), error %v; want %#x (%s)", got.Name, uint32(got.ID), got.ID, got.Err, uint32(tc.id), tc.text)
		}
	}
	if Value != 1 || Value.String() != "an encoded value" {
		t.Errorf("Value is %d (%v)", uint32(Value), Value)
	}
}

func TestIDsMatchExactlyWhenLayoutsDo(t *testing.T) {
	groups := [][]*Type{
		{Of[float64](), Of[[1]celsius](), Of[struct{ T celsius }]()},
		{Of[point](), Of[[2]float64](), Of[struct{ a, b celsius }]()},
		{Of[[4]float64](), Of[[2]point]()},
		{Of[complex128]()},
		{Of[[2]int64](), Of[[2]int]()},
		{Of[[2]byte]()},
		{Of[[3]byte]()},
		{Of[struct {
			A int32
			B float32
		}]()},
		{Of[struct {
			A float32
			B int32
		}]()},
		{Of[[2]int8]()},
		{Of[struct { // the same scalars, then padding
			_    [0]int64
			A, B int8
		}]()},
	}
	owners := map[ID]string{}
	for _, group := range groups {
		first := group[0]
		if other, taken := owners[first.ID]; taken {
			t.Errorf("%s has the ID of %s", first.Name, other)
		}
		owners[first.ID] = first.Name
		for _, typ := range group {
			if typ.Err != nil || typ.ID != first.ID {
				t.Errorf("%s is %v (error %v), but %s is %v", typ.Name, typ.ID, typ.Err, first.Name, first.ID)
			}
		}
	}
}

func TestAccepts(t *testing.T) {
	for _, tc := range []struct {
		a, b ID
		want bool
	}{
		{idInt32, idInt32, true},
		{idInt32, idFloat32, false},
		{Byte, idInt32, true},
		{Value, Byte, true},
		{Value, idInt32, false},
	} {
		if tc.a.Accepts(tc.b) != tc.want || tc.b.Accepts(tc.a) != tc.want {
			t.Errorf("%v and %v: want %v both ways", tc.a, tc.b, tc.want)
		}
	}
}

func TestRefusedTypes(t *testing.T) {
	for typ, want := range map[*Type]string{
		Of[string]():                           "string holds pointers",
		Of[any]():                              "holds pointers",
		Of[unsafe.Pointer]():                   "holds pointers",
		Of[time.Time]():                        "in .loc (*time.Location)",
		Of[struct{ A [2]struct{ B []int } }](): "in .A[0].B ([]int)",
		Of[struct{}]():                         "size zero",
		Of[[0]*int]():                          "size zero",
	} {
		if typ.Err == nil || !strings.Contains(typ.Err.Error(), want) {
			t.Errorf("%s: error %v, want %q", typ.Name, typ.Err, want)
		}
	}
}

func checkOf[T any](t *testing.T) {
	t.Helper()
	rt := reflect.TypeFor[T]()
	if got := Of[T](); got != For(rt) || got.Size != int(rt.Size()) || got.Kind != rt.Kind() || got.Name != rt.String() {
		t.Errorf("Of[%v] = %+v", rt, got)
	}
	if n := testing.AllocsPerRun(10, func() { Of[T]() }); n != 0 {
		t.Errorf("Of[%v] allocates %v times", rt, n)
	}
}

func TestOfAgreesWithForAndAllocatesNothing(t *testing.T) {
	for _, check := range []func(*testing.T){
		checkOf[bool], checkOf[int], checkOf[int8], checkOf[int16], checkOf[int32], checkOf[int64],
		checkOf[uint], checkOf[byte], checkOf[uint16], checkOf[uint32], checkOf[uint64],
		checkOf[float32], checkOf[float64], checkOf[complex64], checkOf[complex128],
		checkOf[celsius], checkOf[padded], checkOf[string],
	} {
		check(t)
	}
}

func TestCastsShareMemory(t *testing.T) {
	points := []point{{1, 2}, {3, 4}}
	b := Bytes(points)
	if len(b) != 32 {
		t.Fatalf("two points take %d bytes", len(b))
	}
	floats := Slice[float64](b)
	floats[3] = 9
	if len(floats) != 4 || points[1].Y != 9 {
		t.Errorf("floats %v, points %v", floats, points)
	}
	if Bytes[point](nil) != nil || Slice[point](b[1:1]) != nil {
		t.Error("empty casts are not nil")
	}
}

func TestSlicePanicsOnBadMemory(t *testing.T) {
	b := Aligned(24)
	for name, bad := range map[string][]byte{"misaligned": b[1:9], "partial": b[:12]} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			Slice[float64](bad)
		})
	}
}

func TestOverlapAndSame(t *testing.T) {
	const n = 4
	b := make([]byte, n)
	var spans [][2]int
	for lo := range n + 1 {
		for hi := lo; hi <= n; hi++ {
			spans = append(spans, [2]int{lo, hi})
		}
	}
	for _, p := range spans {
		for _, q := range spans {
			x, y := b[p[0]:p[1]], b[q[0]:q[1]]
			if want := max(p[0], q[0]) < min(p[1], q[1]); Overlap(x, y) != want {
				t.Errorf("Overlap(%v, %v) = %v", p, q, !want)
			}
			if want := p == q || len(x)+len(y) == 0; Same(x, y) != want {
				t.Errorf("Same(%v, %v) = %v", p, q, !want)
			}
		}
	}
}

func TestAligned(t *testing.T) {
	for n := range 40 {
		if b := Aligned(n); len(b) != n || cap(b) != n || n > 0 && address(b)%8 != 0 {
			t.Errorf("Aligned(%d): length %d, capacity %d, at %#x", n, len(b), cap(b), address(b))
		}
	}
}

func BenchmarkOf(b *testing.B) {
	b.Run("builtin", func(b *testing.B) {
		for b.Loop() {
			Of[float64]()
		}
	})
	b.Run("struct", func(b *testing.B) {
		for b.Loop() {
			Of[point]()
		}
	})
}
