package fault

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"syscall"
)

// A remote is another rank's error. Error values cannot be compared between processes,
// so it keeps a mark for each error that the original wrapped: a checksum of its type
// and text. That works for the program's own sentinels as well as ours.
type remote struct {
	text  string
	marks []uint32
	errno syscall.Errno
}

func mark(err error) uint32 { return crc32.ChecksumIEEE(fmt.Appendf(nil, "%T %v", err, err)) }

func (r *remote) Error() string { return r.text }

func (r *remote) Is(target error) bool { return slices.Contains(r.marks, mark(target)) }

func (r *remote) Unwrap() error {
	if r.errno == 0 {
		return nil
	}
	return r.errno
}

// maxMarks is how many wrapped errors stay recognizable.
const maxMarks = 16

// Pack returns err in a form that can go to another rank, or nil for nil. If that
// would be longer than limit bytes, the text is visibly shortened.
func Pack(err error, limit int) []byte {
	if err == nil {
		return nil
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	marks := marksOf(nil, err)
	marks = marks[:min(len(marks), maxMarks)]
	packed := binary.LittleEndian.AppendUint32([]byte{byte(len(marks))}, uint32(errno))
	for _, m := range marks {
		packed = binary.LittleEndian.AppendUint32(packed, m)
	}
	return append(packed, Shorten(err.Error(), limit-len(packed))...)
}

// Whole is the limit for a Pack that keeps all the text.
const Whole = math.MaxInt

// marksOf adds the marks of err and what it wraps, innermost first, since those
// are the sentinels.
func marksOf(marks []uint32, err error) []uint32 {
	var wrapped []error
	switch err := err.(type) { //nolint:errorlint // this is the walk that errors.As makes
	case nil:
		return marks
	case *remote:
		return append(marks, err.marks...)
	case interface{ Unwrap() error }:
		wrapped = []error{err.Unwrap()}
	case interface{ Unwrap() []error }:
		wrapped = err.Unwrap()
	}
	for _, inner := range wrapped {
		marks = marksOf(marks, inner)
	}
	if m := mark(err); !slices.Contains(marks, m) {
		marks = append(marks, m)
	}
	return marks
}

// Unpack returns an error with the text of the one that Pack was given, of which
// errors.Is gives the same answers. It returns nil for no bytes, and accepts any.
func Unpack(packed []byte) error {
	const header = 1 + 4
	if len(packed) < header {
		return nil
	}
	r := &remote{errno: syscall.Errno(binary.LittleEndian.Uint32(packed[1:]))}
	rest := packed[header:]
	for range min(int(packed[0]), len(rest)/4) {
		r.marks, rest = append(r.marks, binary.LittleEndian.Uint32(rest)), rest[4:]
	}
	r.text = string(rest)
	return r
}
