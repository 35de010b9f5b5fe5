package codec

import (
	"math"
	"reflect"
)

// A decoder walks columns, which it does not trust, back into a value.
type decoder struct {
	walker
	cols [numColumns]reader // what is not yet taken

	// budget is the number of items in the input that no allocation has yet been charged
	// for. Each allocation first spends its weight (see node.weight). The weights of a
	// genuine value add up to its items exactly, so a false length fails before it costs
	// memory, even when nested.
	budget uint64
}

// decode replaces v, which is addressable. It changes v only after it has checked all
// of data that can be checked without building the value.
func (d *decoder) decode(s *schema, data []byte, v reflect.Value) error {
	stream, err := unseal(s, data)
	if err != nil {
		return err
	}
	if d.budget, err = split(stream, &d.cols); err != nil {
		return err
	}
	if !d.spend(1, s.root.weight) {
		return errMalformed
	}
	v.SetZero()
	if err := d.walk(s.root, v, d); err != nil {
		return err
	}
	for _, c := range d.cols {
		if c.bad || len(c.data) > 0 {
			return errMalformed
		}
	}
	return nil
}

func wellFormed(ok bool) error {
	if !ok {
		return errMalformed
	}
	return nil
}

// spend takes count elements of a weight from the budget, and reports whether it
// could.
func (d *decoder) spend(count, weight uint64) bool {
	if count > math.MaxInt || weight > 0 && count > d.budget/weight {
		return false
	}
	d.budget -= count * weight
	return true
}

func (d *decoder) leaf(p *place) error {
	ints, uints, floats, strings := &d.cols[intColumn], &d.cols[uintColumn], &d.cols[floatColumn], &d.cols[stringColumn]
	switch v := p.value; p.node.class {
	case boolClass:
		x := uints.uint()
		v.SetBool(x == 1)
		return wellFormed(x <= 1)
	case intClass:
		x := toInt(ints.uint())
		v.SetInt(x)
		return wellFormed(!v.OverflowInt(x))
	case uintClass:
		x := uints.uint()
		v.SetUint(x)
		return wellFormed(!v.OverflowUint(x))
	case floatClass:
		v.SetFloat(toFloat(floats.uint()))
	case complexClass:
		v.SetComplex(complex(toFloat(floats.uint()), toFloat(floats.uint())))
	case stringClass:
		v.SetString(string(strings.bytes()))
	case marshalerClass:
		data := strings.bytes()
		if strings.bad {
			return errMalformed
		}
		return p.node.marshaler.unmarshal(v, data)
	}
	return nil
}

func (d *decoder) block(memory []byte) error {
	block := d.cols[blockColumn].bytes()
	copy(memory, block)
	return wellFormed(len(block) == len(memory))
}

func (d *decoder) header(p *place) (int, error) {
	header := d.cols[uintColumn].uint()
	if header == nilHeader {
		return 0, nil
	}
	switch n, v, count := p.node, p.value, header-1; {
	case n.class == pointerClass && count == 1 && d.spend(1, n.elem.weight):
		v.Set(reflect.New(n.elem.typ))
	case n.class == sliceClass && count == 0:
		v.Set(n.empty)
	case n.class == sliceClass && d.spend(count, n.elem.weighInSequence()):
		v.Grow(int(count)) // unlike MakeSlice, it allocates nothing but the elements
		v.SetLen(int(count))
		v.SetCap(int(count))
	case n.class == mapClass && (count <= 1 || n.key.weight > 0) && d.spend(count, n.key.weight+n.elem.weight):
		v.Set(reflect.MakeMapWithSize(n.typ, int(count)))
	default:
		return 0, errMalformed
	}
	return int(header - 1), nil
}

func (d *decoder) beginEntry(_ reflect.Value, e *entry) {
	e.key.SetZero()
	e.elem.SetZero()
}

func (d *decoder) endEntry(m reflect.Value, e *entry) error {
	m.SetMapIndex(e.key, e.elem)
	return wellFormed(m.Len() == e.index+1)
}
