package codec

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/shmrun/shmrun/internal/datatype"
)

// A flattener walks a value into columns. Every reflect.Value that it handles
// is addressable, so that marshalers may have pointer receivers.
type flattener struct {
	columns
	size      int // of the columns so far, in bytes, roughly
	depth     int
	ancestors map[reference]bool
}

// A reference is the identity of a pointer, slice or map.
type reference struct {
	node   *node
	target uintptr
	len    int
}

// Looking for cycles only below this depth costs most values nothing, and a
// cycle gets there anyway.
const cycleDepth = 16

// flatten returns the columns of v, which borrow its slices of numbers.
func flatten(n *node, v reflect.Value) (*columns, error) {
	var f flattener
	return &f.columns, f.value(n, v)
}

func (f *flattener) value(n *node, v reflect.Value) (err error) {
	if f.depth == maxDepth {
		return errTooDeep
	}
	f.depth++
	switch n.class {
	case pointerClass, sliceClass, mapClass:
		err = f.reference(n, v)
	case arrayClass:
		err = f.sequence(n.elem, v)
	case structClass:
		err = f.fields(n, v)
	default:
		err = f.leaf(n, v)
	}
	f.depth--
	if err == nil && int64(f.size) >= maxSize {
		return errTooLarge
	}
	return err
}

func (f *flattener) leaf(n *node, v reflect.Value) error {
	f.size += 8
	switch n.class {
	case boolClass:
		var bit uint64
		if v.Bool() {
			bit = 1
		}
		f.Uints = append(f.Uints, bit)
	case intClass:
		f.Ints = append(f.Ints, v.Int())
	case uintClass:
		f.Uints = append(f.Uints, v.Uint())
	case floatClass:
		f.Floats = append(f.Floats, v.Float())
	case complexClass:
		f.Floats = append(f.Floats, real(v.Complex()), imag(v.Complex()))
	case stringClass:
		f.size += v.Len()
		f.Strings = append(f.Strings, v.String())
	case marshalerClass:
		s, err := n.marshaler.marshal(v)
		if err != nil {
			return err
		}
		f.size += len(s)
		f.Strings = append(f.Strings, s)
	}
	return nil
}

func (f *flattener) fields(n *node, v reflect.Value) error {
	for i := range n.fields {
		field := &n.fields[i]
		if err := f.value(field.node, v.Field(field.index)); err != nil {
			return inField(field, err)
		}
	}
	return nil
}

func (f *flattener) reference(n *node, v reflect.Value) error {
	f.size += 8
	if v.IsNil() {
		f.Uints = append(f.Uints, nilHeader)
		return nil
	}
	count := 1
	if n.class != pointerClass {
		count = v.Len()
	}
	f.Uints = append(f.Uints, uint64(count)+1)

	if f.depth > cycleDepth {
		ref := reference{n, v.Pointer(), count}
		if f.ancestors[ref] {
			return errCycle
		}
		if f.ancestors == nil {
			f.ancestors = map[reference]bool{}
		}
		f.ancestors[ref] = true
		defer delete(f.ancestors, ref)
	}
	switch n.class {
	case pointerClass:
		return f.value(n.elem, v.Elem())
	case sliceClass:
		return f.sequence(n.elem, v)
	}
	return f.entries(n, v)
}

func (f *flattener) sequence(elem *node, v reflect.Value) error {
	if v.Len() == 0 || elem.weight == 0 {
		return nil
	}
	if elem.isNumber() {
		block := datatype.BytesOf(v)
		if v.Kind() == reflect.Array {
			block = bytes.Clone(block) // it may lie in a variable that entries reuses
		}
		f.size += len(block)
		f.Blocks = append(f.Blocks, block)
		return nil
	}
	for i := range v.Len() {
		if err := f.value(elem, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) entries(n *node, v reflect.Value) error {
	if n.key.holds(marshalerClass) {
		if err := checkKeysDistinct(n.key, v); err != nil {
			return err
		}
	}
	key, elem := reflect.New(n.key.typ).Elem(), reflect.New(n.elem.typ).Elem()
	for entry := v.MapRange(); entry.Next(); {
		key.SetIterKey(entry)
		elem.SetIterValue(entry)
		if err := f.value(n.key, key); err != nil {
			return err
		}
		if err := f.value(n.elem, elem); err != nil {
			return err
		}
	}
	return nil
}

// checkKeysDistinct refuses a map two of whose keys would arrive as one, such as
// times that differ only in their monotonic readings.
func checkKeysDistinct(keyNode *node, m reflect.Value) error {
	arrived := reflect.MakeMapWithSize(reflect.MapOf(keyNode.typ, reflect.TypeFor[bool]()), m.Len())
	key := reflect.New(keyNode.typ).Elem()
	for entry := m.MapRange(); entry.Next(); {
		key.SetIterKey(entry)
		cols, err := flatten(keyNode, key)
		if err != nil {
			return err
		}
		copied, err := rebuild(keyNode, cols)
		if err != nil {
			return err
		}
		if arrived.MapIndex(copied).IsValid() {
			return fmt.Errorf("two keys of a %v would both arrive as %v", m.Type(), copied)
		}
		arrived.SetMapIndex(copied, reflect.ValueOf(true))
	}
	return nil
}
