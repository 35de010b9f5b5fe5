package codec

import (
	"fmt"
	"reflect"
	"strings"
)

// A graph holds the node of each type that a root type reaches.
type graph map[reflect.Type]*node

// add returns the node for t, which the selector path reaches from the root.
func (g graph) add(t reflect.Type, path string) (*node, error) {
	if n := g[t]; n != nil {
		return n, nil
	}
	n := &node{typ: t, class: classOf(t.Kind()), marshaler: marshalerFor(t)}
	g[t] = n
	if n.marshaler != nil {
		n.class = marshalerClass
	}
	var err error
	switch n.class {
	case unsupported:
		err = refuse(path, "is %s", describeUnsupported(t))
	case pointerClass:
		n.elem, err = g.add(t.Elem(), path)
	case sliceClass:
		n.empty = reflect.MakeSlice(t, 0, 0)
		fallthrough
	case arrayClass:
		n.elem, err = g.add(t.Elem(), path+"[i]")
	case mapClass:
		if n.key, err = g.add(t.Key(), path+"(key)"); err != nil {
			return nil, err
		}
		if holdsPointer(t.Key()) {
			return nil, refuse(path, "has keys of type %v, whose pointers would match nothing once copied", t.Key())
		}
		n.elem, err = g.add(t.Elem(), path+"[k]")
	case structClass:
		n.fields, err = g.addFields(t, path)
	}
	return n, err
}

func (g graph) addFields(t reflect.Type, path string) ([]field, error) {
	var fields []field
	holdsData := false
	for f := range t.Fields() {
		if isSkipped(f) {
			continue
		}
		if !isReachable(f) {
			return nil, refuse(path+"."+f.Name, "is unexported; %s", adviseOnUnexported(t))
		}
		n, err := g.add(f.Type, path+"."+f.Name)
		if err != nil {
			return nil, err
		}
		fields = append(fields, field{f.Name, f.Index[0], n})
		holdsData = holdsData || f.Type.Size() > 0
	}
	if t.Size() > 0 && !holdsData {
		// It would take memory but no input, so nothing would bound a slice of it.
		return nil, refuse(path, "holds nothing but blank fields")
	}
	return fields, nil
}

func isSkipped(f reflect.StructField) bool {
	return f.Name == "_" || !f.IsExported() && f.Type.Size() == 0
}

// isReachable reports whether reflection can set f. Of an embedded struct with
// an unexported name it can set the fields, but cannot call the methods.
func isReachable(f reflect.StructField) bool {
	return f.IsExported() || f.Anonymous && f.Type.Kind() == reflect.Struct && marshalerFor(f.Type) == nil
}

// holdsPointer reports whether a map key of type t contains a pointer, other than
// inside a type that marshals itself. It looks at types and not at nodes, because the
// nodes of a recursive type are unfinished while it is being added.
func holdsPointer(t reflect.Type) bool {
	if marshalerFor(t) != nil {
		return false
	}
	switch t.Kind() {
	case reflect.Array:
		return holdsPointer(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if !isSkipped(f) && holdsPointer(f.Type) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Pointer
}

func refuse(path, format string, args ...any) error {
	subject := "it"
	if name, isField := strings.CutPrefix(path, "."); isField {
		subject = "field " + name
	} else if path != "" {
		subject = "element " + path
	}
	return fmt.Errorf("%s %s", subject, fmt.Sprintf(format, args...))
}

func describeUnsupported(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Interface:
		return fmt.Sprintf("an interface (%v); use a concrete type, such as a string for an error", t)
	case reflect.Chan:
		return fmt.Sprintf("a channel (%v)", t)
	case reflect.Func:
		return fmt.Sprintf("a function (%v)", t)
	}
	return fmt.Sprintf("a raw address (%v)", t)
}

func adviseOnUnexported(t reflect.Type) string {
	for _, m := range marshalers {
		if name := m.embeddedIn(t); name != "" {
			return fmt.Sprintf("export it (the %s methods of %v are not used, because its embedded %s has them too)", m.name, t, name)
		}
	}
	return "export it, or give a type that holds it MarshalBinary and UnmarshalBinary methods"
}
