package codec

import (
	"encoding"
	"encoding/binary"
	"fmt"
	"reflect"
	"time"
)

// A marshaler is a pair of methods by which a type encodes itself.
type marshaler struct {
	name           string // part of the shape
	out, in        reflect.Type
	lastResort     bool
	marshalValue   func(ptr reflect.Value) ([]byte, error)
	unmarshalValue func(ptr reflect.Value, data []byte) error
}

// These are package gob's interfaces. Importing it would add a fifth of a millisecond to every rank's start.
type (
	gobEncoder interface{ GobEncode() ([]byte, error) }
	gobDecoder interface{ GobDecode([]byte) error }
)

// marshalers is in order of preference.
var marshalers = []*marshaler{
	newMarshaler("gob", false, gobEncoder.GobEncode, gobDecoder.GobDecode),
	newMarshaler("binary", false, encoding.BinaryMarshaler.MarshalBinary, encoding.BinaryUnmarshaler.UnmarshalBinary),
	newMarshaler("text", true, encoding.TextMarshaler.MarshalText, encoding.TextUnmarshaler.UnmarshalText),
}

func newMarshaler[Out, In any](name string, lastResort bool, out func(Out) ([]byte, error), in func(In, []byte) error) *marshaler {
	return &marshaler{
		name:           name,
		out:            reflect.TypeFor[Out](),
		in:             reflect.TypeFor[In](),
		lastResort:     lastResort,
		marshalValue:   func(ptr reflect.Value) ([]byte, error) { return out(ptr.Interface().(Out)) },
		unmarshalValue: func(ptr reflect.Value, data []byte) error { return in(ptr.Interface().(In), data) },
	}
}

// marshalerFor returns the methods by which t encodes itself, or nil if t is to
// be taken apart.
func marshalerFor(t reflect.Type) *marshaler {
	ptr := reflect.PointerTo(t)
	for _, m := range marshalers {
		if ptr.Implements(m.out) && ptr.Implements(m.in) && m.embeddedIn(t) == "" && (!m.lastResort || isOpaque(t)) {
			return m
		}
	}
	return nil
}

// embeddedIn returns the name of an embedded field of t that has either method,
// or "". Reflection cannot tell whether t inherits such a method or overrides it.
func (m *marshaler) embeddedIn(t reflect.Type) string {
	if t.Kind() != reflect.Struct {
		return ""
	}
	for f := range t.Fields() {
		if f.Anonymous && (m.eitherOn(f.Type) || m.eitherOn(reflect.PointerTo(f.Type))) {
			return f.Name
		}
	}
	return ""
}

func (m *marshaler) eitherOn(t reflect.Type) bool {
	return t.Implements(m.out) || t.Implements(m.in)
}

// isOpaque reports whether t itself, or one of its own fields, cannot be walked.
func isOpaque(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return classOf(t.Kind()) == unsupported
	}
	for f := range t.Fields() {
		if !isSkipped(f) && (!f.IsExported() || classOf(f.Type.Kind()) == unsupported) {
			return true
		}
	}
	return false
}

// marshal encodes v, which is addressable.
func (m *marshaler) marshal(v reflect.Value) ([]byte, error) {
	data, err := m.marshalValue(v.Addr())
	if err != nil {
		return nil, fmt.Errorf("marshaling %v: %w", v.Type(), err)
	}
	return data, nil
}

// unmarshal decodes into v, which is addressable. Many unmarshalers trust their
// input, so a panic is reported as bad data.
func (m *marshaler) unmarshal(v reflect.Value, data []byte) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("unmarshaling %v: panic: %v", v.Type(), r)
		}
	}()
	if err := m.unmarshalValue(v.Addr(), data); err != nil {
		return fmt.Errorf("unmarshaling %v: %w", v.Type(), err)
	}
	if t, ok := reflect.TypeAssert[*time.Time](v.Addr()); ok {
		correctOffset(t, data)
	}
	return nil
}

// correctOffset repairs a time whose zone is west of Greenwich by a fraction of a
// minute, as most were before 1900. The time package writes the odd seconds of
// such an offset as a signed byte after the minutes, and reads them as unsigned.
func correctOffset(t *time.Time, data []byte) {
	const minutesOff, secondsOff = 13, 15
	if len(data) != secondsOff+1 {
		return
	}
	offset := 60*int(int16(binary.BigEndian.Uint16(data[minutesOff:]))) + int(int8(data[secondsOff]))
	if _, local := t.Local().Zone(); local == offset {
		*t = t.Local()
	} else {
		*t = t.In(time.FixedZone("", offset))
	}
}
