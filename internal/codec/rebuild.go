package codec

import (
	"math"
	"reflect"

	"github.com/shmrun/shmrun/internal/datatype"
)

// A builder walks columns, which it does not trust, back into a value.
type builder struct {
	columns // what is not yet taken
	depth   int

	// budget is the items that no allocation has claimed. Each allocation first
	// claims its weight, and the weights of a true value add up to its items
	// exactly, so false lengths fail before they cost memory, even nested.
	budget uint64
}

// rebuild returns the new, addressable value that cols describes.
func rebuild(n *node, cols *columns) (reflect.Value, error) {
	b := builder{columns: *cols, budget: cols.items()}
	if !b.claim(1, n.weight) {
		return reflect.Value{}, errMalformed
	}
	v := reflect.New(n.typ).Elem()
	if err := b.value(n, v); err != nil {
		return reflect.Value{}, err
	}
	if b.items() > 0 || len(b.Blocks) > 0 {
		return reflect.Value{}, errMalformed
	}
	return v, nil
}

func (b *builder) claim(count, weight uint64) bool {
	if count > math.MaxInt || weight > 0 && count > b.budget/weight {
		return false
	}
	b.budget -= count * weight
	return true
}

// take removes the first item of a column.
func take[T any](column *[]T) (item T, ok bool) {
	if len(*column) == 0 {
		return item, false
	}
	item, *column = (*column)[0], (*column)[1:]
	return item, true
}

// value fills v, which is addressable and zero.
func (b *builder) value(n *node, v reflect.Value) (err error) {
	if b.depth == maxDepth {
		return errTooDeep
	}
	b.depth++
	switch n.class {
	case pointerClass, sliceClass, mapClass:
		err = b.reference(n, v)
	case arrayClass:
		err = b.sequence(n.elem, v)
	case structClass:
		err = b.fields(n, v)
	default:
		err = b.leaf(n, v)
	}
	b.depth--
	return err
}

func (b *builder) leaf(n *node, v reflect.Value) error {
	valid := false
	switch n.class {
	case boolClass:
		x, ok := take(&b.Uints)
		v.SetBool(x == 1)
		valid = ok && x <= 1
	case intClass:
		x, ok := take(&b.Ints)
		v.SetInt(x)
		valid = ok && !v.OverflowInt(x)
	case uintClass:
		x, ok := take(&b.Uints)
		v.SetUint(x)
		valid = ok && !v.OverflowUint(x)
	case floatClass:
		x, ok := take(&b.Floats)
		v.SetFloat(x)
		valid = ok
	case complexClass:
		re, _ := take(&b.Floats)
		im, ok := take(&b.Floats)
		v.SetComplex(complex(re, im))
		valid = ok
	case stringClass:
		s, ok := take(&b.Strings)
		v.SetString(s)
		valid = ok
	case marshalerClass:
		if s, ok := take(&b.Strings); ok {
			return n.marshaler.unmarshal(v, s)
		}
	}
	if !valid {
		return errMalformed
	}
	return nil
}

func (b *builder) fields(n *node, v reflect.Value) error {
	for i := range n.fields {
		field := &n.fields[i]
		if err := b.value(field.node, v.Field(field.index)); err != nil {
			return inField(field, err)
		}
	}
	return nil
}

func (b *builder) reference(n *node, v reflect.Value) error {
	header, ok := take(&b.Uints)
	if !ok {
		return errMalformed
	}
	if header == nilHeader {
		return nil
	}
	switch count := header - 1; {
	case n.class == pointerClass && count == 1 && b.claim(1, n.elem.weight):
		v.Set(reflect.New(n.elem.typ))
		return b.value(n.elem, v.Elem())
	case n.class == sliceClass && b.claim(count, n.elem.weighInSequence()):
		v.Set(reflect.MakeSlice(n.typ, int(count), int(count)))
		return b.sequence(n.elem, v)
	case n.class == mapClass && (count <= 1 || n.key.weight > 0) && b.claim(count, n.key.weight+n.elem.weight):
		v.Set(reflect.MakeMapWithSize(n.typ, int(count)))
		return b.entries(n, v, int(count))
	}
	return errMalformed
}

func (b *builder) sequence(elem *node, v reflect.Value) error {
	if v.Len() == 0 || elem.weight == 0 {
		return nil
	}
	if elem.isNumber() {
		memory := datatype.BytesOf(v)
		block, _ := take(&b.Blocks)
		if len(block) != len(memory) {
			return errMalformed
		}
		copy(memory, block)
		return nil
	}
	for i := range v.Len() {
		if err := b.value(elem, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) entries(n *node, v reflect.Value, count int) error {
	if count == 0 {
		return nil // and nothing has been claimed for key and elem
	}
	key, elem := reflect.New(n.key.typ).Elem(), reflect.New(n.elem.typ).Elem()
	for range count {
		key.SetZero()
		elem.SetZero()
		if err := b.value(n.key, key); err != nil {
			return err
		}
		if err := b.value(n.elem, elem); err != nil {
			return err
		}
		v.SetMapIndex(key, elem)
	}
	if v.Len() != count {
		return errMalformed
	}
	return nil
}
