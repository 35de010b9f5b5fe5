package codec

import (
	"errors"
	"fmt"
)

// columns is a flattened value, and the only type that gob sees. Each column
// lists its items in the order in which a depth-first walk meets them. The
// field names are part of the format.
type columns struct {
	Ints    []int64
	Uints   []uint64  // also booleans, and the header of each pointer, slice and map
	Floats  []float64 // a complex number is two
	Strings []string  // also what marshalers return
	Blocks  [][]byte  // the memory of each non-empty slice or array of numbers
}

// The header of a pointer, slice or map is zero for nil. Otherwise it is one
// more than the number of elements, which for a pointer is one.
const nilHeader = 0

const (
	maxDepth = 250_000 // well within the 1 GB that a goroutine's stack may reach
	maxSize  = 8 << 30 // gob's limit on a message
)

var (
	errMalformed = errors.New("the data is malformed")
	errCycle     = errors.New("the value contains itself")
	errTooDeep   = fmt.Errorf("the value nests more than %d deep", maxDepth)
	errTooLarge  = fmt.Errorf("the value takes %d GiB or more", maxSize>>30)
)

// items counts the scalars in c, and the bytes in its blocks.
func (c *columns) items() uint64 {
	n := len(c.Ints) + len(c.Uints) + len(c.Floats) + len(c.Strings)
	for _, b := range c.Blocks {
		n += len(b)
	}
	return uint64(n)
}

// A fieldError names the innermost struct field in which a walk failed. The
// whole path could be maxDepth long.
type fieldError struct {
	field string
	err   error
}

func (e *fieldError) Error() string { return fmt.Sprintf("in field %s: %v", e.field, e.err) }
func (e *fieldError) Unwrap() error { return e.err }

func inField(f *field, err error) error {
	if _, named := errors.AsType[*fieldError](err); named {
		return err
	}
	return &fieldError{f.name, err}
}
