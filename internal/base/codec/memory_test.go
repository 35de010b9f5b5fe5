package codec

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

// allocated returns how many bytes f allocates, garbage included.
func allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

// costsOneCopy checks that encoding allocates only its result, and what a marshaler
// does once, and that decoding allocates only what building the value does.
func costsOneCopy[T any](marshalerCopies int, build func() T) func(*testing.T) {
	return func(t *testing.T) {
		var (
			sent, got T
			data      []byte
			err       error
		)
		size := allocated(func() { sent = build() })
		if n := allocated(func() { data, err = Encode(&sent) }); err != nil || n > (1+marshalerCopies)*len(data)+size/20 {
			t.Fatalf("encoding %d bytes allocated %d: %v", len(data), n, err)
		}
		if n := allocated(func() { err = Decode(data, &got) }); err != nil || n > size+size/20 {
			t.Errorf("decoding a value of %d bytes allocated %d: %v", size, n, err)
		}
		if !Equal(reflect.ValueOf(sent), reflect.ValueOf(got)) {
			t.Error("the value changed")
		}
	}
}

func repeat[T any](n int, item func() T) func() []T {
	return func() []T {
		s := make([]T, n)
		for i := range s {
			s[i] = item()
		}
		return s
	}
}

func chain(n int) (l *list) {
	for range n {
		l = &list{l}
	}
	return l
}

func TestEveryShapeCostsOneCopy(t *testing.T) {
	const size = 2 << 20
	type point struct{ X, Y float64 }
	text := func(n int) func() string { return func() string { return strings.Repeat("x", n) } }
	for name, test := range map[string]func(*testing.T){
		"rows":       costsOneCopy(0, repeat(256, func() []float64 { return make([]float64, size/256/8) })),
		"short rows": costsOneCopy(0, repeat(size/40, func() []float64 { return make([]float64, 2) })),
		"empty rows": costsOneCopy(0, repeat(size/24, func() []float64 { return []float64{} })),
		"bytes":      costsOneCopy(0, func() struct{ B []byte } { return struct{ B []byte }{bytes.Repeat([]byte{1}, size)} }),
		"array":      costsOneCopy(0, func() *[size]byte { return new([size]byte) }),
		"string":     costsOneCopy(0, text(size)),
		"strings":    costsOneCopy(0, repeat(size/32, text(16))),
		"structs":    costsOneCopy(0, repeat(size/16, func() point { return point{0.1, 0.2} })),
		"booleans":   costsOneCopy(0, func() []bool { return make([]bool, size/8) }),
		"list":       costsOneCopy(0, func() *list { return chain(size / 8) }),
		"small maps": costsOneCopy(0, repeat(size/256, func() map[int]int { return map[int]int{1: 2} })),
		"marshaler":  costsOneCopy(1, func() word { return word{text(size)()} }),
		"marshalers": costsOneCopy(1, repeat(64, func() word { return word{text(size / 64)()} })),
		"map": costsOneCopy(0, func() map[int][4]int {
			m := make(map[int][4]int, size/64)
			for i := range size / 64 {
				m[i] = [4]int{i}
			}
			return m
		}),
	} {
		t.Run(name, test)
	}
}

func TestDepthTakesNoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	type (
		backward struct {
			Prev *backward
			N    int
		}
		tree map[int]tree
	)
	var (
		b *backward
		s nest
		m tree
	)
	for i := range 50_000 {
		b, s, m = &backward{b, i}, nest{s, nil}, tree{i: m}
	}
	for _, v := range []any{chain(1_000_000), b, s, m} {
		t.Run(fmt.Sprintf("%T", v), func(t *testing.T) {
			sent := reflect.ValueOf(v)
			data, err := EncodeValue(sent)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := DecodeValue(data, sent.Type()); err != nil || !Equal(got, sent) {
				t.Errorf("it arrived changed: %v", err)
			}
		})
	}
}
