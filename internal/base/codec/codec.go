package codec

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/shmrun/shmrun/internal/base/fault"
)

// Check reports why values of type t cannot be encoded, naming the field at
// fault, or nil if they can. The answer is cached.
func Check(t reflect.Type) error {
	return schemaOf(t).err
}

// Shape identifies what values of type t hold. Two types have the same shape if
// they have the same kinds, array lengths and field names in the same order;
// int counts as int64 and uint as uint64. A type's name counts only if the type
// marshals itself. The shape of a type that Check refuses is zero.
func Shape(t reflect.Type) uint64 {
	return schemaOf(t).shape
}

// Encode encodes *v. The result shares no memory with it.
func Encode[T any](v *T) ([]byte, error) {
	return EncodeValue(reflect.ValueOf(v).Elem())
}

// EncodeValue is Encode for a type known only at run time. v must be valid.
func EncodeValue(v reflect.Value) ([]byte, error) {
	m, err := Measure(v)
	if err != nil {
		return nil, err
	}
	return m.Append(make([]byte, 0, m.Len()))
}

// A Measured is a value that is ready to be encoded into a buffer of the caller's.
// It borrows the value, which must not change meanwhile.
type Measured struct{ encoder encoder }

// Measure is the first half of EncodeValue.
func Measure(v reflect.Value) (*Measured, error) {
	s := schemaOf(v.Type())
	if s.err != nil {
		return nil, s.err
	}
	if !v.CanAddr() {
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		v = addressable
	}
	m := &Measured{encoder{schema: s, root: v}}
	if err := m.encoder.measure(); err != nil {
		return nil, s.cannot("encode", err)
	}
	return m, nil
}

// Len returns how many bytes Append needs, unless a marshaler returns a new length.
func (m *Measured) Len() int { return encodedLen(m.encoder.schema, &m.encoder.cols) }

// Append appends the encoded value to b, which is unchanged if it fails. It may be
// called once.
func (m *Measured) Append(b []byte) ([]byte, error) {
	out, err := m.encoder.write(slices.Grow(b, m.Len()))
	if err != nil {
		return b, m.encoder.schema.cannot("encode", err)
	}
	return out, nil
}

// Decode replaces *v with a value that was encoded as a type with T's shape. It
// writes to nothing that *v pointed to. An error leaves *v as it was, unless data
// has a right checksum and yet is not what Encode made.
//
// Unmarshalers are lent parts of data, and some keep them, so it must not be reused.
func Decode[T any](data []byte, v *T) error {
	dst := reflect.ValueOf(v).Elem()
	s := schemaOf(dst.Type())
	if !s.hasMarshaler {
		return decode(data, dst)
	}
	// An unmarshaler may refuse its part when the others have been written. It may
	// also end its goroutine, and ours may be the one that polls for the whole rank.
	var (
		decoded reflect.Value
		err     error
	)
	if mishap := fault.Isolate(func() { decoded, err = DecodeValue(data, dst.Type()) }); mishap != nil {
		return s.cannot("decode", fmt.Errorf("in an unmarshaler: %w", mishap))
	}
	if err == nil {
		dst.Set(decoded)
	}
	return err
}

// DecodeValue is Decode for a type known only at run time. The result is new and
// addressable.
func DecodeValue(data []byte, t reflect.Type) (reflect.Value, error) {
	v := reflect.New(t).Elem()
	if err := decode(data, v); err != nil {
		return reflect.Value{}, err
	}
	return v, nil
}

func decode(data []byte, v reflect.Value) error {
	s := schemaOf(v.Type())
	if s.err != nil {
		return s.err
	}
	if err := new(decoder).decode(s, data, v); err != nil {
		return s.cannot("decode", err)
	}
	return nil
}

func (s *schema) cannot(verb string, err error) error {
	return fmt.Errorf("cannot %s %s: %w", verb, s.name, err)
}
