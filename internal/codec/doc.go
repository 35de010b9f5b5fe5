// Package codec turns Go values into bytes and back, for messages and
// checkpoints. What is decoded equals what was encoded, or encoding fails.
//
// The bytes are encoding/gob's, but gob never sees the caller's type, because
// it would change ordinary values without a word: it skips unexported fields,
// turns a pointer to zero into nil and an empty slice into nil, drops the sign
// of a zero, lets an embedded time.Time speak for its whole struct, and decodes
// into any type that shares a field name. It also fails on a nil element and
// overflows the stack on a cycle. So a value is first flattened, depth first,
// into a few columns of numbers, strings and bytes, which gob carries exactly,
// and the type's shape travels beside them.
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
// # Limits
//
// A value takes less than 8 GiB once flattened, and nests at most 250,000 deep;
// each node of a linked list counts twice, as a pointer and a struct. Decoding
// allocates in proportion to its input. A false length costs at most the few
// buffers of 10 MiB that gob takes on trust.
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
package codec
