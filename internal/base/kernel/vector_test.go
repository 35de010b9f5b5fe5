package kernel

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

var elemSize = map[reflect.Kind]int{
	reflect.Int8: 1, reflect.Int16: 2, reflect.Int32: 4, reflect.Int64: 8,
	reflect.Uint8: 1, reflect.Uint16: 2, reflect.Uint32: 4, reflect.Uint64: 8,
	reflect.Int: bits.UintSize / 8, reflect.Uint: bits.UintSize / 8, reflect.Uintptr: bits.UintSize / 8,
	reflect.Float32: 4, reflect.Float64: 8, reflect.Complex64: 8, reflect.Complex128: 16,
}

// scalarSize is the size of an element, or of each half of a complex one.
func scalarSize(kind reflect.Kind) int {
	if kind >= reflect.Complex64 {
		return elemSize[kind] / 2
	}
	return elemSize[kind]
}

// aligned returns n zero bytes that start on a multiple of blockSize.
func aligned(n int) []byte {
	b := make([]byte, n+blockSize)
	return b[-reflect.ValueOf(b).Pointer()%blockSize:][:n]
}

// same reports whether got and want have the same bits, NaN payloads aside.
func same(kind reflect.Kind, got, want []byte) bool {
	switch {
	case bytes.Equal(got, want):
		return true
	case kind == reflect.Float32 || kind == reflect.Complex64:
		return sameFloats[float32](got, want)
	case kind == reflect.Float64 || kind == reflect.Complex128:
		return sameFloats[float64](got, want)
	}
	return false
}

func sameFloats[T float](got, want []byte) bool {
	g, w := elements[T](got), elements[T](want)
	return slices.EqualFunc(g, w, func(p, q T) bool {
		x, y := float64(p), float64(q)
		return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
	})
}

func random(seed byte, n int) []byte {
	b := aligned(n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(b) // never fails
	return b
}

// forEachVectorKernel runs f on every kernel that uses assembly, for every
// instruction set that the CPU has.
func forEachVectorKernel(t *testing.T, f func(t *testing.T, kind reflect.Kind, vector, twin Func)) {
	if len(instructionSets()) == 0 {
		t.Skip("this build has no assembly")
	}
	for _, set := range instructionSets() {
		t.Run(set.name, func(t *testing.T) {
			if !set.available {
				t.Skip("the CPU lacks it")
			}
			vectors, twins := set.kernels(), twins()
			for kind := range elemSize {
				for op := Sum; op <= Xor; op++ {
					if twins[kind][op] != nil && set.routines[laneKind(op, kind)][op] != nil {
						t.Run(kind.String()+"/"+op.String(), func(t *testing.T) {
							f(t, kind, vectors[kind][op], twins[kind][op])
						})
					}
				}
			}
		})
	}
}

func TestEveryLengthAndMisalignment(t *testing.T) {
	const longest, room = 3*blockSize + 16, 5 * blockSize
	inputs := [3][]byte{random(0, room), random(1, room), random(2, room)}
	got, want := [3][]byte{}, [3][]byte{}
	for i := range inputs {
		got[i], want[i] = aligned(room), aligned(room)
	}
	forEachVectorKernel(t, func(t *testing.T, kind reflect.Kind, vector, twin Func) {
		for n := 0; n <= longest; n += elemSize[kind] {
			for skew := 0; skew < blockSize; skew += scalarSize(kind) {
				// Each operand meets every offset, out of step with the others.
				offs := [3]int{skew, skew * 3 % blockSize, blockSize - skew}
				for target := range 3 { // dst is separate, then a, then b
					apply := func(f Func, bufs [3][]byte) {
						var args [3][]byte
						for i, buf := range bufs {
							copy(buf, inputs[i])
							args[i] = buf[offs[i]:][:n]
						}
						f(args[target], args[1], args[2])
					}
					apply(vector, got)
					apply(twin, want)
					for i := range got { // whole buffers, to catch a stray store
						if !same(kind, got[i], want[i]) {
							t.Fatalf("%d bytes at offsets %v into argument %d: buffer %d is\n%x, want\n%x",
								n, offs, target, i, got[i], want[i])
						}
					}
				}
			}
		}
	})
}

// Bit patterns that are special as floats or as integers: zero, subnormals,
// one, the largest finite value, infinity, signalling and quiet NaNs, and the
// boundaries between halves. Tests use each with both signs.
var (
	edges32 = []uint64{0, 1, 0xffff, 0x007fffff, 0x3f800000, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff}
	edges64 = []uint64{
		0, 1, 1 << 31, 1<<32 - 1, 1 << 32, 1<<52 - 1, 0x3ff << 52, 0x7ff<<52 - 1,
		0x7ff << 52, 0x7ff<<52 + 1, 0x7ff8 << 48, 1<<63 - 1,
	}
)

func TestEveryPairOfEdgeValues(t *testing.T) {
	forEachVectorKernel(t, func(t *testing.T, kind reflect.Kind, vector, twin Func) {
		edges, width := edges32, 4
		if scalarSize(kind) == 8 {
			edges, width = edges64, 8
		}
		var blocks [][]byte // one value in every lane
		for _, edge := range edges {
			for _, sign := range []uint64{0, 1 << (8*width - 1)} {
				lane := binary.LittleEndian.AppendUint64(nil, edge|sign)[:width]
				blocks = append(blocks, append(aligned(blockSize)[:0], bytes.Repeat(lane, blockSize/width)...))
			}
		}
		got, want := aligned(blockSize), aligned(blockSize)
		for _, a := range blocks {
			for _, b := range blocks {
				vector(got, a, b)
				twin(want, a, b)
				if !same(kind, got, want) {
					t.Errorf("bytes %x and %x give %x, want %x", a[:width], b[:width], got, want[:width])
				}
			}
		}
	})
}

func TestLongInput(t *testing.T) {
	const n = maxStep + 2*blockSize + 16
	a, b := random(1, n), random(2, n)
	forEachVectorKernel(t, func(t *testing.T, kind reflect.Kind, vector, twin Func) {
		got, want := aligned(n), aligned(n)
		vector(got, a, b)
		twin(want, a, b)
		if !same(kind, got, want) {
			t.Error("the vector kernel and its twin disagree")
		}
	})
}

func TestAssemblyGetsBoundedWholeBlocks(t *testing.T) {
	var vector, scalar []int
	f := vectorize(
		func(dst, _, _ []byte) { vector = append(vector, len(dst)) },
		func(dst, _, _ []byte) { scalar = append(scalar, len(dst)) },
	)
	buf := make([]byte, 2*maxStep+blockSize+8)
	f(buf, buf, buf)
	if !slices.Equal(vector, []int{maxStep, maxStep, blockSize}) || !slices.Equal(scalar, []int{8}) {
		t.Errorf("the routine got lengths %v and the twin %v", vector, scalar)
	}
}
