package codec

import (
	"fmt"
	"reflect"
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

// Encode encodes v as a T. The result shares no memory with v.
func Encode[T any](v T) ([]byte, error) {
	return EncodeValue(reflect.ValueOf(&v).Elem())
}

// Decode decodes a value that was encoded as a type with T's shape. The result
// shares no memory with data.
func Decode[T any](data []byte) (T, error) {
	v, err := DecodeValue(data, reflect.TypeFor[T]())
	if err != nil {
		var zero T
		return zero, err
	}
	return *v.Addr().Interface().(*T), nil
}

// EncodeValue is Encode for a type known only at run time. v must be valid.
func EncodeValue(v reflect.Value) ([]byte, error) {
	s := schemaOf(v.Type())
	if s.err != nil {
		return nil, s.err
	}
	if !v.CanAddr() {
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		v = addressable
	}
	cols, err := flatten(s.root, v)
	if err != nil {
		return nil, fmt.Errorf("cannot encode %s: %w", s.name, err)
	}
	data, err := seal(s, cols)
	if err != nil {
		return nil, fmt.Errorf("cannot encode %s: %w", s.name, err)
	}
	return data, nil
}

// DecodeValue is Decode for a type known only at run time. The result is
// addressable.
func DecodeValue(data []byte, t reflect.Type) (reflect.Value, error) {
	s := schemaOf(t)
	if s.err != nil {
		return reflect.Value{}, s.err
	}
	cols, err := unseal(s, data)
	if err != nil {
		return reflect.Value{}, fmt.Errorf("cannot decode %s: %w", s.name, err)
	}
	v, err := rebuild(s.root, cols)
	if err != nil {
		return reflect.Value{}, fmt.Errorf("cannot decode %s: %w", s.name, err)
	}
	return v, nil
}
