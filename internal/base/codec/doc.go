// Package codec turns Go values into bytes and back, for messages and
// checkpoints. What is decoded equals what was encoded, or encoding fails.
//
// A value is flattened, depth first, into five columns of numbers, strings and
// bytes, and the shape of its type travels beside them. encoding/gob would change
// ordinary values silently: it skips unexported fields, turns a pointer to
// zero into nil and an empty slice into nil, drops the sign of a zero, lets an
// embedded time.Time marshal its whole struct, and decodes into any type that
// shares a field name. It also fails on a nil element, overflows the stack on a
// cycle, and copies its input several times.
//
// # Types
//
// Booleans, numbers and strings are accepted, and arrays, slices, maps, pointers
// and structs of accepted types. Interfaces, channels, functions, unexported
// fields and pointers in map keys are refused, whatever their values. Blank
// fields, and unexported fields of size zero, are skipped.
//
// A type that has both halves of gob's, the binary or the text marshaling
// methods, preferred in that order, encodes itself. There are two exceptions.
// Text is often lossy, so it serves only types that cannot be taken apart. And
// methods that an embedded field also has are ignored, because they may be that
// field's and know nothing of its siblings.
//
// # What is not preserved
//
//   - Sharing and spare capacity: two references to one thing arrive as
//     references to two copies. A cycle is refused.
//   - Whatever a type's own marshaler leaves out. A time.Time keeps its instant
//     and offset, but not its zone's name or its monotonic reading.
//   - The signaling bit of a float32 NaN that is not in a slice or array.
//
// Equal values need not encode to equal bytes: compare them decoded.
//
// # Limits and cost
//
// A value takes less than 8 GiB once flattened, and may nest to any depth.
//
// Encoding measures the value and then writes it, so it allocates only its result
// and whatever marshalers return. It may call a marshaler twice. Decoding reads the
// columns where they lie, so it allocates only the value, and that in proportion to
// its input even if a length is false. Both also need about 100 bytes for each
// level of nesting, except through a last field or element.
//
// # Format
//
// Checkpoints store encoded values, so the format and the shapes never change.
// Fixed-width numbers are little-endian.
//
//	1 byte   version, 1
//	8 bytes  shape
//	1 byte   length of the name
//	         name of the type, for error messages only
//	         a gob stream of one columns struct
//	4 bytes  CRC-32 (IEEE) of all the above
//
// The stream is in the wire format that package encoding/gob documents, and the
// tests hold it to what that package writes for:
//
//	type columns struct {
//		Ints    []int64
//		Uints   []uint64
//		Floats  []float64
//		Strings []string
//		Blocks  [][]byte
//	}
package codec
