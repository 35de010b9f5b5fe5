package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A schema is what the codec works out about a type, once, and caches.
type schema struct {
	name  string // at most maxNameLen bytes
	root  *node
	shape uint64
	err   error // why the type cannot be encoded; if so, only name is valid

	hasMarshaler bool // anywhere within it
}

const maxNameLen = 120

var schemas sync.Map // reflect.Type to *schema

func schemaOf(t reflect.Type) *schema {
	s, ok := schemas.Load(t)
	if !ok {
		s, _ = schemas.LoadOrStore(t, newSchema(t))
	}
	return s.(*schema)
}

func newSchema(t reflect.Type) *schema {
	s := &schema{name: t.String()}
	if len(s.name) > maxNameLen {
		s.name = strings.ToValidUTF8(s.name[:maxNameLen-len("...")], "") + "..."
	}
	g := graph{}
	root, err := g.add(t, "")
	if err != nil {
		s.err = fmt.Errorf("type %s cannot be encoded: %w", s.name, err)
		return s
	}
	for _, n := range g {
		n.weight = n.weigh()
		s.hasMarshaler = s.hasMarshaler || n.class == marshalerClass
	}
	s.root, s.shape = root, g.shape(root)
	return s
}

// A class is a way of flattening a value.
type class uint8

const (
	unsupported class = iota
	boolClass
	intClass
	uintClass
	floatClass
	complexClass
	stringClass
	arrayClass
	sliceClass
	mapClass
	pointerClass
	structClass
	marshalerClass
)

func classOf(k reflect.Kind) class {
	switch k {
	case reflect.Bool:
		return boolClass
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return intClass
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		return uintClass
	case reflect.Float32, reflect.Float64:
		return floatClass
	case reflect.Complex64, reflect.Complex128:
		return complexClass
	case reflect.String:
		return stringClass
	case reflect.Array:
		return arrayClass
	case reflect.Slice:
		return sliceClass
	case reflect.Map:
		return mapClass
	case reflect.Pointer:
		return pointerClass
	case reflect.Struct:
		return structClass
	}
	return unsupported
}

// A node says how to walk values of one type.
type node struct {
	typ       reflect.Type
	class     class
	key, elem *node
	fields    []field
	marshaler *marshaler
	empty     reflect.Value // of a slice type: one that is empty but not nil

	// weight is how many items a value puts in the columns, apart from what its
	// pointers, slices and maps lead to.
	weight uint64
}

type field struct {
	name  string
	index int
	node  *node
}

// parts returns how many fields, elements, entries or pointees v has.
func (n *node) parts(v reflect.Value) int {
	switch n.class {
	case arrayClass, sliceClass, mapClass:
		return v.Len()
	case pointerClass:
		if !v.IsNil() {
			return 1
		}
	}
	return len(n.fields)
}

// part returns part i of v, which is a struct, pointer, array or slice.
func (n *node) part(v reflect.Value, i int) (*node, reflect.Value) {
	switch n.class {
	case structClass:
		return n.fields[i].node, v.Field(n.fields[i].index)
	case pointerClass:
		return n.elem, v.Elem()
	}
	return n.elem, v.Index(i)
}

// isNumber reports whether a slice or array of n is encoded as one block of memory.
// Booleans are not, because most byte values are not valid booleans.
func (n *node) isNumber() bool {
	return n.class == intClass || n.class == uintClass || n.class == floatClass || n.class == complexClass
}

func (n *node) weigh() uint64 {
	switch n.class {
	case complexClass:
		return 2
	case arrayClass:
		return uint64(n.typ.Len()) * n.elem.weighInSequence()
	case structClass:
		var sum uint64
		for _, f := range n.fields {
			sum += f.node.weigh()
		}
		return sum
	}
	return 1
}

func (n *node) weighInSequence() uint64 {
	if n.isNumber() {
		return uint64(n.typ.Size())
	}
	return n.weigh()
}

// holdsMarshaler reports whether n, or a field or array element in it, marshals itself.
func (n *node) holdsMarshaler() bool {
	return n.class == marshalerClass || n.class == arrayClass && n.elem.holdsMarshaler() ||
		slices.ContainsFunc(n.fields, func(f field) bool { return f.node.holdsMarshaler() })
}
