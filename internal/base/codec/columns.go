package codec

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// A columnID says which column an item is in. The values are part of the format.
type columnID int

const (
	intColumn    columnID = iota
	uintColumn            // also booleans, and the header of each pointer, slice and map
	floatColumn           // a complex number is two
	stringColumn          // also what marshalers return
	blockColumn           // the memory of each non-empty slice or array of numbers
	numColumns
)

// hasBytes reports whether the column's items are a length and that many bytes,
// and not just a number.
func (id columnID) hasBytes() bool { return id >= stringColumn }

// A column is the items of one kind, in the order in which a walk meets them.
type column struct {
	items int
	size  int    // in bytes
	data  []byte // nil while the value is being measured
}

type columns [numColumns]column

// The header of a pointer, slice or map is zero for nil. Otherwise it is one
// more than the number of elements, which for a pointer is one.
const nilHeader = 0

// maxSize is gob's limit on a message.
const maxSize = 8 << 30

var (
	errMalformed = errors.New("the data is malformed")
	errCycle     = errors.New("the value contains itself")
	errTooLarge  = fmt.Errorf("the value takes %d GiB or more", maxSize>>30)
)

// An unsigned number below 128 is one byte. Any other is the negated count of its
// bytes, and then those bytes, the most significant first.

func uintLen(x uint64) int {
	if x < 128 {
		return 1
	}
	return 1 + (bits.Len64(x)+7)/8
}

func appendUint(b []byte, x uint64) []byte {
	n := uintLen(x) - 1
	if n > 0 {
		b = append(b, byte(-n))
	}
	for ; n > 1; n-- {
		b = append(b, byte(x>>(8*(n-1))))
	}
	return append(b, byte(x))
}

// Signed numbers and floats are stored as unsigned ones that tend to be small.

func fromInt(i int64) uint64     { return uint64(i<<1 ^ i>>63) }
func toInt(x uint64) int64       { return int64(x>>1) ^ -int64(x&1) }
func fromFloat(f float64) uint64 { return bits.ReverseBytes64(math.Float64bits(f)) }
func toFloat(x uint64) float64   { return math.Float64frombits(bits.ReverseBytes64(x)) }

// A reader takes items from untrusted bytes. Once they have run out, it sets bad and
// returns zeros.
type reader struct {
	data []byte
	bad  bool
}

func (r *reader) take(n uint64) (taken []byte) {
	if n > uint64(len(r.data)) {
		r.data, r.bad = nil, true
		return nil
	}
	taken, r.data = r.data[:n:n], r.data[n:]
	return taken
}

func (r *reader) uint() (x uint64) {
	digits := r.take(1)
	if len(digits) == 1 && digits[0] >= 128 {
		digits = r.take(uint64(-digits[0]))
		r.bad = r.bad || len(digits) > 8
	}
	for _, d := range digits {
		x = x<<8 | uint64(d)
	}
	return x
}

func (r *reader) bytes() []byte { return r.take(r.uint()) }
