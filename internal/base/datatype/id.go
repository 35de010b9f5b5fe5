package datatype

import "fmt"

// An ID identifies a layout.
type ID uint32

// The fixed IDs. They are stored in files: append, never renumber.
const (
	Byte  ID = iota // matches anything
	Value           // an encoded value
	idBool
	idInt8
	idInt16
	idInt32
	idInt64
	idUint16
	idUint32
	idUint64
	idFloat32
	idFloat64
	idComplex64
	idComplex128

	firstHashed ID = 256
)

var fixedNames = [...]string{
	Byte:         "byte",
	Value:        "an encoded value",
	idBool:       "bool",
	idInt8:       "int8",
	idInt16:      "int16",
	idInt32:      "int32",
	idInt64:      "int64",
	idUint16:     "uint16",
	idUint32:     "uint32",
	idUint64:     "uint64",
	idFloat32:    "float32",
	idFloat64:    "float64",
	idComplex64:  "complex64",
	idComplex128: "complex128",
}

// String describes the layout, for an error message.
func (a ID) String() string {
	switch {
	case int(a) < len(fixedNames):
		return fixedNames[a]
	case a < firstHashed:
		return fmt.Sprintf("unknown type %d", uint32(a))
	}
	return fmt.Sprintf("a struct or array with layout %08x", uint32(a))
}

// Accepts reports whether data of layout b may be received as layout a.
func (a ID) Accepts(b ID) bool {
	return a == b || a == Byte || b == Byte
}
