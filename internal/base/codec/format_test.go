package codec

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"math"
	"math/big"
	"reflect"
	"runtime"
	"testing"
	"time"

	"pgregory.net/rapid"
)

type record struct {
	Name    string
	Count   int
	OK      bool
	Mean    float64
	Z       complex64
	Samples []float32
	Tags    map[string]uint16
	At      time.Time
	Next    *record
}

var sample = record{"a", -3, true, 1.5, 2i, []float32{1, 2}, map[string]uint16{"k": 7}, instant, &record{}}

// version1 is sample as the first release wrote it. Every release must read it.
var version1, _ = hex.DecodeString("" +
	"01514e4067945022dd0c636f6465632e7265636f72644e7f03010107636f6c756d6e7301ff800001050104496e747301" +
	"ff8200010555696e747301ff84000106466c6f61747301ff86000107537472696e677301ff88000106426c6f636b7301" +
	"ff8a00000015ff81020101075b5d696e74363401ff82000104000016ff83020101085b5d75696e74363401ff84000106" +
	"000017ff85020101095b5d666c6f6174363401ff86000108000016ff87020101085b5d737472696e6701ff8800010c00" +
	"0017ff89020101095b5d5b5d75696e743801ff8a00010a00004eff800102050001090103020702000000000106fef83f" +
	"004000000001050161016b0f010000000eb32cc10000000005ffff000f01000000000000000000000000ffff01010800" +
	"00803f0000004000e9afa889")

func TestVersion1StillDecodes(t *testing.T) {
	if got, err := decodeAs[record](version1); err != nil || !reflect.DeepEqual(got, sample) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestVersion1IsStillWritten(t *testing.T) {
	if got, err := Encode(&sample); err != nil || !bytes.Equal(got, version1) {
		t.Errorf("got %x, %v", got, err)
	}
}

func shapeOf[T any]() uint64 { return Shape(reflect.TypeFor[T]()) }

func TestShapesArePinned(t *testing.T) {
	if a, b := shapeOf[int](), shapeOf[record](); a != 0x7de7735362342002 || b != 0xdd22509467404e51 {
		t.Errorf("int has shape %#x and record has %#x", a, b)
	}
}

func TestShapeIgnoresOnlySpelling(t *testing.T) {
	type (
		chain    struct{ Next *chain }
		unrolled struct{ Next *struct{ Next *unrolled } }
	)
	seen := map[uint64]int{}
	for i, group := range [][]uint64{
		{shapeOf[int](), shapeOf[int64](), shapeOf[time.Duration](), shapeOf[level]()},
		{shapeOf[*int]()},
		{shapeOf[base](), shapeOf[struct{ ID int }]()},
		{shapeOf[struct{ Key int }]()},
		{shapeOf[struct{ ID, Key int }]()},
		{shapeOf[struct{ Key, ID int }]()},
		{shapeOf[list](), shapeOf[chain](), shapeOf[unrolled]()},
		{shapeOf[*list]()},
		{shapeOf[[][][][][]int32]()},
		{shapeOf[[][][][][]int16]()},
		{shapeOf[[][][][][][]int16]()},
		{shapeOf[string]()},
		{shapeOf[[]byte]()},
		{shapeOf[time.Time]()},
		{shapeOf[big.Int]()},
	} {
		if j, taken := seen[group[0]]; taken {
			t.Errorf("groups %d and %d have one shape", j, i)
		}
		seen[group[0]] = i
		for j, shape := range group {
			if shape != group[0] {
				t.Errorf("group %d: type %d differs from the first", i, j)
			}
		}
	}
}

func TestAnotherShapeNamesBothTypes(t *testing.T) {
	_, err := decodeAs[base](version1)
	wantError(t, err, "cannot decode codec.base: the value was encoded as codec.record")

	type record struct{ Name string }
	_, err = decodeAs[record](version1)
	wantError(t, err, "a codec.record that is defined differently")
}

func TestDamageIsAnError(t *testing.T) {
	for i := range version1 {
		flipped := bytes.Clone(version1)
		flipped[i] ^= 1
		if _, err := decodeAs[record](flipped); err == nil {
			t.Errorf("a flip in byte %d went unnoticed", i)
		}
		if _, err := decodeAs[record](version1[:i]); err == nil {
			t.Errorf("the first %d bytes decoded", i)
		}
	}
	body := bytes.Clone(version1[:len(version1)-checksumLen])
	body[0] = 2
	_, err := decodeAs[record](seal(body, 0))
	wantError(t, err, "format version 2")
}

// gobColumns is what the first release gave to gob, under the name columns.
type gobColumns struct {
	Ints    []int64
	Uints   []uint64
	Floats  []float64
	Strings []string
	Blocks  [][]byte
}

// sealByGob encodes cols as the first release did for a value of type typ.
func sealByGob(t rapid.TB, typ reflect.Type, cols gobColumns) []byte {
	type columns gobColumns
	s := schemaOf(typ)
	head := binary.LittleEndian.AppendUint64([]byte{version}, s.shape)
	buf := bytes.NewBuffer(append(append(head, byte(len(s.name))), s.name...))
	if err := gob.NewEncoder(buf).Encode(columns(cols)); err != nil {
		t.Fatal(err)
	}
	return seal(buf.Bytes(), 0)
}

// throughGob has gob read the columns in data and write them again.
func throughGob(t rapid.TB, typ reflect.Type, data []byte) []byte {
	var cols gobColumns
	stream, err := unseal(schemaOf(typ), data)
	if err := errors.Join(err, gob.NewDecoder(bytes.NewReader(stream)).Decode(&cols)); err != nil {
		t.Fatal(err)
	}
	return sealByGob(t, typ, cols)
}

// Gob's numbers for its types depend on what else the process has given it.
func TestOtherTypeNumbersDecode(t *testing.T) {
	type renumbered gobColumns
	sealByGob(t, reflect.TypeFor[int](), gobColumns{}) // takes the usual numbers
	buf := bytes.NewBuffer(bytes.Clone(version1[:nameOff+len("codec.record")]))
	binary.LittleEndian.PutUint64(buf.Bytes()[shapeOff:], shapeOf[int]())
	if err := gob.NewEncoder(buf).Encode(renumbered{Ints: []int64{-300}}); err != nil {
		t.Fatal(err)
	}
	if got, err := decodeAs[int](seal(buf.Bytes(), 0)); got != -300 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}

// decodeColumns decodes cols as if a faulty encoder had written them for a T.
func decodeColumns[T any](t *testing.T, cols gobColumns) error {
	_, err := decodeAs[T](sealByGob(t, reflect.TypeFor[T](), cols))
	return err
}

func TestFalseColumnsAreACheapError(t *testing.T) {
	// Each slice claims as many elements as there are items after it.
	nested := make([]uint64, 10_000)
	for i := range nested {
		nested[i] = uint64(len(nested) - i)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for name, err := range map[string]error{
		"long slice":    decodeColumns[[]float64](t, gobColumns{Uints: []uint64{1 << 30}}),
		"longest slice": decodeColumns[[]struct{}](t, gobColumns{Uints: []uint64{math.MaxUint64}}),
		"large map":     decodeColumns[map[int]int](t, gobColumns{Uints: []uint64{1 << 30}}),
		"large set":     decodeColumns[map[struct{}]struct{}](t, gobColumns{Uints: []uint64{1 << 30}}),
		"large target":  decodeColumns[*[1 << 30]byte](t, gobColumns{Uints: []uint64{2}}),
		"nested":        decodeColumns[nest](t, gobColumns{Uints: nested}),
		"repeated key":  decodeColumns[map[int]struct{}](t, gobColumns{Uints: []uint64{3}, Ints: []int64{1, 1}}),
		"overflow":      decodeColumns[int8](t, gobColumns{Ints: []int64{128}}),
		"third boolean": decodeColumns[bool](t, gobColumns{Uints: []uint64{2}}),
		"wrong column":  decodeColumns[int](t, gobColumns{Uints: []uint64{1}}),
		"left over":     decodeColumns[int](t, gobColumns{Ints: []int64{1, 2}}),
		"long block":    decodeColumns[[2]byte](t, gobColumns{Blocks: [][]byte{{1, 2, 3}}}),
	} {
		t.Run(name, func(t *testing.T) { wantError(t, err, "malformed") })
	}
	runtime.ReadMemStats(&after)
	if n := after.TotalAlloc - before.TotalAlloc; n > 16<<20 {
		t.Errorf("refusing took %d bytes", n)
	}
}

func TestUnmarshalerPanicIsAnError(t *testing.T) {
	wantError(t, decodeColumns[counter](t, gobColumns{Strings: []string{""}}), "unmarshaling codec.counter: panic")
}

// quitter ends the goroutine that decodes it, as a test's Fatal does.
type quitter struct{}

func (quitter) MarshalBinary() ([]byte, error) { return nil, nil }
func (*quitter) UnmarshalBinary([]byte) error  { runtime.Goexit(); return nil }

func TestUnmarshalerThatEndsItsGoroutineIsAnError(t *testing.T) {
	wantError(t, decodeColumns[quitter](t, gobColumns{Strings: []string{""}}), "in an unmarshaler: the function ended its goroutine")
}

// FuzzDecode supplies the checksum, so that mutations reach the decoder.
func FuzzDecode(f *testing.F) {
	f.Add(version1[:len(version1)-checksumLen])
	f.Fuzz(func(t *testing.T, body []byte) {
		got, err := decodeAs[record](seal(bytes.Clone(body), 0))
		if err != nil {
			return
		}
		if again := roundTrip(t, got.Tags); !reflect.DeepEqual(again, got.Tags) {
			t.Errorf("decoded %v, which came back as %v", got.Tags, again)
		}
	})
}

func BenchmarkRoundTrip(b *testing.B) {
	for b.Loop() {
		data, err := Encode(&sample)
		if err != nil {
			b.Fatal(err)
		}
		if _, err := decodeAs[record](data); err != nil {
			b.Fatal(err)
		}
	}
}
