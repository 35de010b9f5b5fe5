package codec

import (
	"cmp"
	"reflect"
)

// Equal is reflect.DeepEqual for two values of a type that Check accepts, one of
// which has no cycle, except that NaNs are equal outside types that marshal
// themselves. It does not recurse, so no value is too deep for it.
func Equal(a, b reflect.Value) bool {
	var c comparison
	if !c.begin(schemaOf(a.Type()).root, a, b) {
		return false
	}
	for len(c) > 0 {
		if !c.step() {
			return false
		}
	}
	return true
}

// A comparison is a stack of the pairs whose parts are being compared.
type comparison []pair

type pair struct {
	node    *node
	a, b    reflect.Value
	left    int              // parts
	entries *reflect.MapIter // of a, if it is a map
}

// begin compares a and b as far as it can without their parts.
func (c *comparison) begin(n *node, a, b reflect.Value) bool {
	switch n.class {
	case marshalerClass:
		return reflect.DeepEqual(a.Interface(), b.Interface())
	case pointerClass, sliceClass, mapClass:
		if a.IsNil() != b.IsNil() || n.parts(a) != n.parts(b) {
			return false
		}
		if a.Pointer() == b.Pointer() {
			return true
		}
	case arrayClass, structClass:
	case floatClass:
		return cmp.Compare(a.Float(), b.Float()) == 0
	case complexClass:
		return cmp.Compare(real(a.Complex()), real(b.Complex())) == 0 && cmp.Compare(imag(a.Complex()), imag(b.Complex())) == 0
	default:
		return a.Equal(b)
	}
	p := pair{node: n, a: a, b: b, left: n.parts(a)}
	if n.class == mapClass {
		p.entries = a.MapRange()
	}
	if p.left > 0 {
		*c = append(*c, p)
	}
	return true
}

// step begins the next part of the innermost pair.
func (c *comparison) step() bool {
	last := len(*c) - 1
	p := (*c)[last]
	if (*c)[last].left--; p.left == 1 {
		*c = (*c)[:last]
	}
	if p.entries != nil {
		p.entries.Next()
		b := p.b.MapIndex(p.entries.Key())
		return b.IsValid() && c.begin(p.node.elem, p.entries.Value(), b)
	}
	i := p.node.parts(p.a) - p.left
	n, a := p.node.part(p.a, i)
	_, b := p.node.part(p.b, i)
	return c.begin(n, a, b)
}
