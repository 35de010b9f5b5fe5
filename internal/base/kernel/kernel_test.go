package kernel

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
)

func encode[T any](t *testing.T, values ...T) []byte {
	t.Helper()
	b := aligned(len(values) * int(reflect.TypeFor[T]().Size()))
	d := elements[T](b)
	if copy(d, values) != len(values) {
		t.Fatalf("%d bytes do not hold %d elements", len(b), len(values))
	}
	return b
}

// expect checks that a op b is want, both alone and filling several blocks.
func expect[T any](t *testing.T, op Op, a, b, want T) {
	t.Helper()
	kind := reflect.TypeFor[T]().Kind()
	for _, n := range []int{1, 2*blockSize + 1} {
		dst := encode(t, make([]T, n)...)
		Lookup(op, kind)(dst, encode(t, slices.Repeat([]T{a}, n)...), encode(t, slices.Repeat([]T{b}, n)...))
		if !same(kind, dst, encode(t, slices.Repeat([]T{want}, n)...)) {
			got := elements[T](dst)
			t.Errorf("%v of %v %v and %v = %v, want %v", op, kind, a, b, got, want)
		}
	}
}

func expectIntegers[T integer](t *testing.T) {
	expect[T](t, Sum, 12, 10, 22)
	expect[T](t, Prod, 12, 10, 120)
	expect[T](t, Min, 12, 10, 10)
	expect[T](t, Max, 12, 10, 12)
	expect[T](t, And, 12, 10, 8)
	expect[T](t, Or, 12, 10, 14)
	expect[T](t, Xor, 12, 10, 6)
	ones := ^T(0) // the greatest value if T is unsigned, and -1 if not
	expect(t, Sum, ones, 2, 1)
	expect(t, Prod, ones, ones, 1)
	expect(t, Min, ones, 1, min(ones, 1))
	expect(t, Max, ones, 1, max(ones, 1))
}

func TestIntegers(t *testing.T) {
	expectIntegers[int](t)
	expectIntegers[int8](t)
	expectIntegers[int16](t)
	expectIntegers[int32](t)
	expectIntegers[int64](t)
	expectIntegers[uint](t)
	expectIntegers[uint8](t)
	expectIntegers[uint16](t)
	expectIntegers[uint32](t)
	expectIntegers[uint64](t)
	expectIntegers[uintptr](t)
}

func expectFloats[T float](t *testing.T) {
	nan, inf, minusZero := T(math.NaN()), T(math.Inf(1)), T(math.Copysign(0, -1))
	for _, c := range []struct {
		op         Op
		a, b, want T
	}{
		{Sum, 1.5, -4, -2.5}, {Sum, inf, -inf, nan}, {Sum, minusZero, minusZero, minusZero},
		{Prod, 1.5, -4, -6}, {Prod, inf, 0, nan}, {Prod, -1, 0, minusZero},
		{Min, 1.5, -4, -4}, {Min, nan, -inf, nan}, {Min, 0, minusZero, minusZero},
		{Max, 1.5, -4, 1.5}, {Max, nan, inf, nan}, {Max, 0, minusZero, 0},
	} {
		expect(t, c.op, c.a, c.b, c.want)
		expect(t, c.op, c.b, c.a, c.want)
	}
}

func TestFloats(t *testing.T) {
	expectFloats[float32](t)
	expectFloats[float64](t)
}

func TestComplex(t *testing.T) {
	expect[complex64](t, Sum, 1+2i, 3+5i, 4+7i)
	expect[complex64](t, Prod, 1+2i, 3+5i, -7+11i)
	expect[complex128](t, Sum, 1+2i, 3+5i, 4+7i)
	expect[complex128](t, Prod, 1+2i, 3+5i, -7+11i)
}

func TestComplexProdIsNotFused(t *testing.T) {
	// x*x rounds to square, losing 2^-60, which a fused x*x - x*x would keep.
	const x, square = 1 + 0x1p-30, 1 + 0x1p-29
	expect[complex128](t, Prod, complex(x, x), complex(x, x), complex(0, 2*square))
	expect[complex128](t, Prod, complex(x, x), complex(x, -x), complex(2*square, 0))
}

func TestLookupKnowsWhatIsDefined(t *testing.T) {
	for kind := range reflect.UnsafePointer + 2 {
		var last Op
		switch {
		case reflect.Int <= kind && kind <= reflect.Uintptr:
			last = Xor
		case kind == reflect.Float32 || kind == reflect.Float64:
			last = Max
		case kind == reflect.Complex64 || kind == reflect.Complex128:
			last = Prod
		}
		for i := range 256 {
			op := Op(i)
			if got, want := Lookup(op, kind) != nil, Sum <= op && op <= last; got != want {
				t.Errorf("%v defined for %v: %t, want %t", op, kind, got, want)
			}
		}
	}
}

func TestOpString(t *testing.T) {
	got := fmt.Sprint(Op(0), Sum, Prod, Min, Max, And, Or, Xor, Op(8))
	if want := "Op(0) Sum Prod Min Max And Or Xor Op(8)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOfKeepsOperandOrder(t *testing.T) {
	type triple [3]int16
	f := Of(func(a, b triple) triple { return triple{a[0], b[1], a[2] - b[2]} })
	want := encode(t, triple{1, 20, -27}, triple{4, 50, -54})
	for target := range 3 {
		args := [][]byte{aligned(len(want)), encode(t, triple{1, 2, 3}, triple{4, 5, 6}), encode(t, triple{10, 20, 30}, triple{40, 50, 60})}
		if f(args[target], args[1], args[2]); !bytes.Equal(args[target], want) {
			t.Errorf("into argument %d: got %x, want %x", target, args[target], want)
		}
	}
}

func TestOfZeroSize(t *testing.T) {
	Of(func(a, _ struct{}) struct{} {
		t.Error("called with nothing to combine")
		return a
	})(nil, nil, nil)
}

func TestBrokenContractPanics(t *testing.T) {
	buf := aligned(4 * blockSize)
	for name, args := range map[string][3][]byte{
		"short a":         {buf, buf[:blockSize], buf},
		"short b":         {buf, buf, buf[:blockSize]},
		"partial element": {buf[:12], buf[:12], buf[:12]},
		"misaligned":      {buf[:8], buf[9:17], buf[:8]},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			Lookup(Sum, reflect.Float64)(args[0], args[1], args[2])
		})
	}
}

func TestKernelsDoNotAllocate(t *testing.T) {
	buf := aligned(3*blockSize + 16)
	user := Of(func(a, b uint32) uint32 { return a - b })
	allocs := testing.AllocsPerRun(10, func() {
		user(buf, buf, buf)
		for kind := range elemSize {
			for op := Sum; op <= Xor; op++ {
				if f := Lookup(op, kind); f != nil {
					f(buf, buf, buf)
				}
			}
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func BenchmarkKernel(b *testing.B) {
	sets := append(instructionSets(), instructionSet{"Go", true, new(table)})
	for _, set := range sets {
		if !set.available {
			continue
		}
		kernels := set.kernels()
		for _, kind := range []reflect.Kind{reflect.Float32, reflect.Float64, reflect.Int32, reflect.Int64} {
			for _, op := range []Op{Sum, Prod, Max} {
				for _, size := range []int{8, 8 << 10, 1 << 20} {
					b.Run(fmt.Sprintf("%s/%v/%v/%d", set.name, kind, op, size), func(b *testing.B) {
						dst, x, y := aligned(size), aligned(size), aligned(size)
						for off := 0; off < size; off += 4 { // no subnormals, in either width
							binary.NativeEndian.PutUint32(x[off:], math.Float32bits(1.5))
						}
						copy(y, x)
						b.SetBytes(int64(size))
						for b.Loop() {
							kernels[kind][op](dst, x, y)
						}
					})
				}
			}
		}
	}
}
