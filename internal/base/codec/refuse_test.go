package codec

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error %v, want %q", err, text)
	}
}

func refused[T any](t *testing.T, text string) {
	t.Helper()
	wantError(t, Check(reflect.TypeFor[T]()), text)
	var zero T
	_, err := Encode(&zero)
	wantError(t, err, text)
	_, err = decodeAs[T](nil)
	wantError(t, err, text)
}

// oneWay could be written but never read.
type oneWay struct{ n byte }

func (o oneWay) MarshalBinary() ([]byte, error) { return []byte{o.n}, nil }

func TestRefusedTypes(t *testing.T) {
	type (
		result  struct{ Err error }
		myTime  time.Time
		stamped struct {
			time.Time
			_ int
			N struct{ _ int }
		}
		hidden struct {
			time.Time
			base base //nolint:unused // being there is what gets the type refused
		}
		keyed struct{ M map[[1]*keyed]int }
	)
	refused[any](t, "it is an interface")
	refused[[]any](t, "element [i] is an interface")
	refused[result](t, "type codec.result cannot be encoded: field Err is an interface (error)")
	refused[struct{ M map[int][]*result }](t, "field M[k][i].Err is an interface")
	refused[struct{ C chan int }](t, "field C is a channel")
	refused[struct{ F func() }](t, "field F is a function")
	refused[struct{ P unsafe.Pointer }](t, "field P is a raw address")
	refused[struct{ Mu sync.Mutex }](t, "field Mu.")
	refused[oneWay](t, "field n is unexported")
	refused[myTime](t, "is unexported")
	refused[struct{ *base }](t, "field base is unexported")
	refused[struct{ counter }](t, "field counter is unexported")
	refused[hidden](t, "its embedded Time")
	refused[stamped](t, "field N holds nothing but blank fields")
	refused[keyed](t, "field M has keys of type [1]*codec.keyed")
}

func encodeError[T any](v T) error {
	_, err := Encode(&v)
	return err
}

func TestCyclesAreRefused(t *testing.T) {
	type tree map[string]tree
	l, s, m := &list{}, nest{nil}, tree{}
	l.Next, s[0], m["self"] = &list{l}, s, m
	wantError(t, encodeError(l), "in field Next: the value contains itself")
	wantError(t, encodeError(s), "contains itself")
	wantError(t, encodeError(m), "contains itself")
}

func TestCyclesOfAnyLengthAndAtAnyDepthAreRefused(t *testing.T) {
	for _, lead := range []int{0, 1, 5, 64, 1000} {
		for _, lap := range []int{1, 2, 3, 64, 65, 100_000} {
			nodes := make([]list, lead+lap)
			for i := range len(nodes) - 1 {
				nodes[i].Next = &nodes[i+1]
			}
			nodes[len(nodes)-1].Next = &nodes[lead]
			wantError(t, encodeError(&nodes[0]), "contains itself")
		}
	}
}

func TestSizeLimit(t *testing.T) {
	wantError(t, encodeError(slices.Repeat([][]byte{make([]byte, 1<<20)}, 8<<10)), "8 GiB or more")
}

func TestKeysThatWouldMergeAreRefused(t *testing.T) {
	a, b := instant.In(time.FixedZone("A", 0)), instant.In(time.FixedZone("B", 0))
	// An offset of zero arrives as Local or as one shared zone, so either way as one key.
	wantError(t, encodeError(map[time.Time]int{a: 1, b: 2}), "would both arrive as")
	now := time.Now()
	wantError(t, encodeError(map[[1]event]int{{{Time: now}}: 1, {{Time: now.Round(0)}}: 2}), "would both arrive as")
}

func TestMarshalerErrorNamesTheField(t *testing.T) {
	err := encodeError(struct{ Hits counter }{counter{255}})
	wantError(t, err, "in field Hits: marshaling codec.counter")
	if !errors.Is(err, errOverflow) {
		t.Errorf("%v does not wrap the marshaler's error", err)
	}
}
