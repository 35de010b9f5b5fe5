package codec

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func decodeAs[T any](data []byte) (v T, err error) {
	err = Decode(data, &v)
	return v, err
}

func roundTrip[T any](t *testing.T, v T) T {
	t.Helper()
	data, err := Encode(&v)
	if err != nil {
		t.Fatal(err)
	}
	got, err := decodeAs[T](data)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func survives[T any](v T) func(*testing.T) {
	return func(t *testing.T) {
		if got := roundTrip(t, v); !reflect.DeepEqual(got, v) {
			t.Errorf("sent %#v, got %#v", v, got)
		}
	}
}

// counter marshals itself through pointer receivers.
type counter struct{ n byte }

func (c *counter) MarshalBinary() ([]byte, error) {
	if c.n == 255 {
		return nil, errOverflow
	}
	return []byte{c.n}, nil
}

func (c *counter) UnmarshalBinary(b []byte) error { c.n = b[0]; return nil }

var errOverflow = errors.New("overflow")

// word has only text methods.
type word struct{ s string }

func (w word) MarshalText() ([]byte, error)  { return []byte(w.s), nil }
func (w *word) UnmarshalText(b []byte) error { w.s = string(b); return nil }

// level has text methods that lose its value.
type level int

func (level) MarshalText() ([]byte, error)  { return []byte("unknown"), nil }
func (l *level) UnmarshalText([]byte) error { *l = 0; return nil }

type (
	event struct {
		time.Time
		Name string
	}
	base struct{ ID int }
	list struct{ Next *list }
	nest []nest
)

var instant = time.Unix(1e9, 5).UTC()

func TestValuesThatGobAloneWouldDamage(t *testing.T) {
	shared := new(1)
	for name, test := range map[string]func(*testing.T){
		"pointer to zero":         survives(struct{ P, Q *int }{P: new(0)}),
		"pointer to nil":          survives(new((*int)(nil))),
		"nil pointer":             survives((*base)(nil)),
		"nil elements":            survives([]*int{nil, new(0), nil}),
		"nil map values":          survives(map[string]*base{"a": nil, "b": {}}),
		"nil and empty":           survives(struct{ A, B []int }{B: []int{}}),
		"nil and empty maps":      survives([]map[int]int{nil, {}}),
		"set":                     survives(map[string]struct{}{"a": {}, "": {}}),
		"empty struct":            survives(struct{}{}),
		"many empty structs":      survives(make([]struct{}, 1000)),
		"arrays in maps":          survives(map[[2]int8][2]int{{1, 2}: {3, 4}, {5, 6}: {7, 8}}),
		"pointer receivers":       survives(map[counter][1]counter{{1}: {{2}}, {0}: {{0}}}),
		"text only":               survives([]word{{"a"}, {}}),
		"lossy text":              survives(level(7)),
		"embedded time":           survives(event{instant, "launch"}),
		"embedded time, twice":    survives(struct{ event }{event{instant, "launch"}}),
		"embedded nil marshaler":  survives(struct{ *big.Int }{}),
		"embedded lowercase type": survives(struct{ base }{base{3}}),
		"recursive slice":         survives(nest{nil, {}, {{}}}),
		"shared pointer, deep":    survives(new(new(new(new(new(new(new(new(new(new(new(new(new(new(new(new([]*int{shared, shared}))))))))))))))))),
		"invalid UTF-8":           survives("\xff\x00"),
		"net.IP":                  survives([]net.IP{{1, 2, 3, 4}, net.IPv4(1, 2, 3, 4)}),
		"netip.Addr":              survives(map[netip.Addr]bool{{}: true, netip.MustParseAddr("fe80::1%eth0"): false}),
		"url.URL":                 survives(url.URL{Scheme: "https", User: url.User("u"), Host: "example.com"}),
		"big.Int":                 survives(*new(big.Int).Lsh(big.NewInt(-3), 200)),
		"blank fields": survives(struct {
			_ [0]func()
			_ int
			A int
		}{A: 1}),
	} {
		t.Run(name, test)
	}
}

func TestNegativeZeroKeepsItsSign(t *testing.T) {
	if got := roundTrip(t, struct{ X float64 }{math.Copysign(0, -1)}); !math.Signbit(got.X) {
		t.Error("the sign is lost")
	}
}

func TestNaNKeysStayApart(t *testing.T) {
	if got := roundTrip(t, map[float64]int{math.NaN(): 1, math.NaN(): 2}); len(got) != 2 {
		t.Errorf("got %v", got)
	}
}

func TestTimeKeepsInstantAndOffset(t *testing.T) {
	sent := time.Now().In(time.FixedZone("", 5*3600+1800))
	if got := roundTrip(t, sent); got.Format(time.RFC3339Nano) != sent.Format(time.RFC3339Nano) {
		t.Errorf("sent %v, got %v", sent, got)
	}
}

func TestTimeKeepsEveryOffsetToTheSecond(t *testing.T) {
	const newYorkMeanTime = -(4*3600 + 56*60 + 2)
	for _, offset := range []int{newYorkMeanTime, -newYorkMeanTime, -1, -59, -121, -196, 1, 59, 61, -3600} {
		sent := time.Date(1880, 1, 2, 3, 4, 5, 6, time.FixedZone("LMT", offset))
		got := roundTrip(t, event{Time: sent})
		if _, arrived := got.Zone(); arrived != offset || !got.Equal(sent) {
			t.Errorf("sent %v with offset %d, got %v with %d", sent, offset, got.Time, arrived)
		}
	}
}

// fickle returns a different length each time, in memory that all its values share.
type fickle struct{ letter, growth int8 }

var (
	fickleBuffer [4 * minKept]byte
	fickleLen    int
)

func (f fickle) MarshalBinary() ([]byte, error) {
	fickleLen += int(f.growth)
	fickleBuffer[0], fickleBuffer[1] = byte(f.letter), byte(f.growth)
	return fickleBuffer[:fickleLen], nil
}

func (f *fickle) UnmarshalBinary(b []byte) error {
	f.letter, f.growth = int8(b[0]), int8(b[1])
	return nil
}

// page marshals itself without a copy.
type page [minKept]byte

func (p *page) MarshalBinary() ([]byte, error) { return p[:], nil }
func (p *page) UnmarshalBinary(b []byte) error { copy(p[:], b); return nil }

func TestMarshalersNeedNotRepeatThemselves(t *testing.T) {
	type mixed struct {
		Fickle []fickle
		After  []byte
	}
	for _, growth := range []int8{-100, 0, 100} {
		fickleLen = 2 * minKept
		t.Run(fmt.Sprint(growth), survives(mixed{[]fickle{{'a', growth}, {'b', growth}, {'c', growth}}, []byte("after")}))
	}
	t.Run("own memory", survives(map[int]page{1: {1}, 2: {2}, 3: {3}}))
	t.Run("in a map", survives(map[int]word{1: {strings.Repeat("a", minKept)}, 2: {strings.Repeat("b", minKept)}}))
}

func TestDecodeReplacesAllOrNothing(t *testing.T) {
	type state struct {
		P *int
		M map[int]int
	}
	old := 7
	got, sent := state{&old, map[int]int{1: 1}}, state{P: new(8)}
	data, err := Encode(&sent)
	if err := errors.Join(err, Decode(data, &got)); err != nil || !reflect.DeepEqual(got, sent) || old != 7 {
		t.Errorf("got %v, %v, and the old pointee is %d", got, err, old)
	}

	kept := [2]counter{{1}, {2}}
	data = sealByGob(t, reflect.TypeOf(kept), gobColumns{Strings: []string{"a", ""}})
	if err := Decode(data, &kept); err == nil || kept != [2]counter{{1}, {2}} {
		t.Errorf("got %v, %v", kept, err)
	}
}

func TestEqualAgreesWithDeepEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := drawType(t, 3)
		a := drawValue(t, typ)
		data, err := EncodeValue(a)
		if err != nil {
			t.Fatal(err)
		}
		copied, err := DecodeValue(data, typ)
		if err != nil {
			t.Fatal(err)
		}
		for _, b := range []reflect.Value{a, copied, drawValue(t, typ)} {
			if want := reflect.DeepEqual(a.Interface(), b.Interface()); Equal(a, b) != want {
				t.Fatalf("Equal(%#v, %#v) is not %v", a, b, want)
			}
		}
	})
}

func TestGeneratorsCarryOn(t *testing.T) {
	type generators struct {
		PCG    rand.PCG
		ChaCha *rand.ChaCha8
	}
	sent := generators{*rand.NewPCG(1, 2), rand.NewChaCha8([32]byte{3})}
	sent.PCG.Uint64()
	sent.ChaCha.Uint64()
	got := roundTrip(t, sent)
	for i := range 100 {
		if got.PCG.Uint64() != sent.PCG.Uint64() || got.ChaCha.Uint64() != sent.ChaCha.Uint64() {
			t.Fatalf("draw %d differs", i)
		}
	}
}

func TestResultsShareNoMemory(t *testing.T) {
	sent := []byte("payload")
	data, err := Encode(&sent)
	if err != nil {
		t.Fatal(err)
	}
	clear(sent)
	got, err := decodeAs[[]byte](data)
	clear(data)
	if err != nil || string(got) != "payload" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnyValueOfAnyTypeSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := drawType(t, 4)
		sent := drawValue(t, typ)
		data, err := EncodeValue(reflect.ValueOf(sent.Interface()))
		if err != nil {
			t.Fatal(err)
		}
		got, err := DecodeValue(data, typ)
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(got.Interface(), sent.Interface()) {
			t.Fatalf("sent %#v, got %#v", sent, got)
		}
		if byGob := throughGob(t, typ, data); !bytes.Equal(data, byGob) {
			t.Fatalf("we wrote %x, but gob writes %x", data, byGob)
		}
	})
}

func TestShapesMatchExactlyWhenTypesDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawType(t, 2), drawType(t, 2)
		if (Shape(a) == Shape(b)) != (a == b) {
			t.Fatalf("%v has shape %x and %v has %x", a, Shape(a), b, Shape(b))
		}
	})
}

// leaves has a generator for each of several types, all of different shapes.
var leaves = []leaf{
	leafOf(rapid.Bool()), leafOf(rapid.String()), leafOf(rapid.Int8()), leafOf(rapid.Int32()), leafOf(rapid.Int()),
	leafOf(rapid.Byte()), leafOf(rapid.Uint16()), leafOf(rapid.Uint64()), leafOf(rapid.Float32()), leafOf(rapid.Float64()),
	leafOf(rapid.Map(rapid.Float64(), func(x float64) complex128 { return complex(x, -x) })),
	leafOf(rapid.Map(rapid.String(), func(s string) word { return word{strings.ToUpper(s)} })),
}

type leaf struct {
	typ  reflect.Type
	draw func(*rapid.T) reflect.Value
}

func leafOf[T any](g *rapid.Generator[T]) leaf {
	return leaf{reflect.TypeFor[T](), func(t *rapid.T) reflect.Value { return reflect.ValueOf(g.Draw(t, "leaf")) }}
}

func drawType(t *rapid.T, depth int) reflect.Type {
	if depth == 0 {
		return leaves[rapid.IntRange(0, len(leaves)-1).Draw(t, "leaf type")].typ
	}
	switch rapid.IntRange(0, 5).Draw(t, "kind") {
	case 0:
		fields := make([]reflect.StructField, rapid.IntRange(0, 4).Draw(t, "fields"))
		for i := range fields {
			fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: drawType(t, depth-1)}
		}
		return reflect.StructOf(fields)
	case 1:
		return reflect.SliceOf(drawType(t, depth-1))
	case 2:
		return reflect.MapOf(drawType(t, 0), drawType(t, depth-1))
	case 3:
		return reflect.PointerTo(drawType(t, depth-1))
	case 4:
		return reflect.ArrayOf(rapid.IntRange(0, 3).Draw(t, "length"), drawType(t, depth-1))
	}
	return drawType(t, 0)
}

func drawValue(t *rapid.T, typ reflect.Type) reflect.Value {
	for _, l := range leaves {
		if l.typ == typ {
			return l.draw(t)
		}
	}
	v := reflect.New(typ).Elem()
	n := rapid.IntRange(-1, 3).Draw(t, "elements")
	if n < 0 {
		return v
	}
	switch typ.Kind() {
	case reflect.Struct:
		for f, field := range v.Fields() {
			field.Set(drawValue(t, f.Type))
		}
	case reflect.Pointer:
		v.Set(reflect.New(typ.Elem()))
		v.Elem().Set(drawValue(t, typ.Elem()))
	case reflect.Map:
		v.Set(reflect.MakeMap(typ))
		for range n {
			v.SetMapIndex(drawValue(t, typ.Key()), drawValue(t, typ.Elem()))
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(typ, n, n))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			v.Index(i).Set(drawValue(t, typ.Elem()))
		}
	}
	return v
}
