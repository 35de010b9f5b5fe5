package codec

import (
	"fmt"
	"reflect"

	"github.com/shmrun/shmrun/internal/base/datatype"
)

// A visitor is given the items of a value in the order of the format. It either
// reads them from the value or stores them there.
type visitor interface {
	// leaf visits a boolean, number, string or marshaler.
	leaf(p *place) error
	// block visits the memory of a non-empty slice or array of numbers.
	block(memory []byte) error
	// header visits a pointer, slice or map, and returns how many elements it has.
	header(p *place) (count int, err error)
	// beginEntry and endEntry come before and after each entry of the map m.
	beginEntry(m reflect.Value, e *entry)
	endEntry(m reflect.Value, e *entry) error
}

// A place is a part of a value.
type place struct {
	node      *node
	value     reflect.Value // addressable, so that marshalers may have pointer receivers
	field     *field        // the innermost around it, for errors; may be nil
	depth     int           // how many pointers, slices and maps lead to it
	transient bool          // it lies in an entry, whose memory is reused
}

// An entry is the variables through which a map's entries pass.
type entry struct {
	node      *node // of the map
	key, elem reflect.Value
	iter      reflect.MapIter
	index     int
}

// A frame is a struct, array, slice or map that has parts left to visit.
type frame struct {
	place
	next, parts  int // an entry of a map is two parts
	entry        *entry
	outer, inner *frame // inner is kept for reuse
}

// A walker visits values depth first. It does not recurse, so no value is too deep
// for it. It leaves a frame as it enters the last part, so a list that is linked
// by its last field needs only one.
type walker struct {
	at     place
	bottom frame // is never visited
	top    *frame
}

func (w *walker) walk(n *node, v reflect.Value, to visitor) (err error) {
	w.at, w.top = place{node: n, value: v}, &w.bottom
	for more := true; more && err == nil; {
		if err = w.visit(to); err == nil {
			more, err = w.advance(to)
		}
	}
	if err != nil && w.at.field != nil {
		return fmt.Errorf("in field %s: %w", w.at.field.name, err)
	}
	return err
}

// visit visits the current place, and leaves its parts to advance.
func (w *walker) visit(to visitor) error {
	p := &w.at
	count := 0
	switch p.node.class {
	case structClass, arrayClass:
		count = p.node.parts(p.value)
	case pointerClass, sliceClass, mapClass:
		var err error
		p.depth, p.transient = p.depth+1, p.node.class == mapClass
		if count, err = to.header(p); err != nil {
			return err
		}
	default:
		return to.leaf(p)
	}
	isSequence := p.node.class == arrayClass || p.node.class == sliceClass
	switch {
	case count == 0 || isSequence && p.node.elem.weight == 0:
	case isSequence && p.node.elem.isNumber():
		return to.block(datatype.BytesOf(p.value))
	default:
		w.push(count)
	}
	return nil
}

func (w *walker) push(count int) {
	if w.top.inner == nil {
		w.top.inner = &frame{outer: w.top}
	}
	f := w.top.inner
	w.top, f.place, f.next, f.parts = f, w.at, 0, count
	if n := f.node; n.class == mapClass {
		if f.parts *= 2; f.entry == nil || f.entry.node != n {
			f.entry = &entry{node: n, key: reflect.New(n.key.typ).Elem(), elem: reflect.New(n.elem.typ).Elem()}
		}
	}
}

// advance moves to the next place, and reports whether there is one.
func (w *walker) advance(to visitor) (more bool, err error) {
	for ; w.top != &w.bottom; w.top = w.top.outer {
		f := w.top
		if w.at = f.place; f.node.class != mapClass {
			if w.at.enter(f.next); f.next+1 == f.parts {
				w.top = f.outer
			}
			f.next++
			return true, nil
		}
		if more, err = f.advanceInMap(&w.at, to); more || err != nil {
			return more, err
		}
	}
	return false, nil
}

// enter moves p to part i of its struct, pointer, array or slice.
func (p *place) enter(i int) {
	if p.node.class == structClass {
		p.field = &p.node.fields[i]
	}
	p.node, p.value = p.node.part(p.value, i)
}

// advanceInMap moves p to the map's next key or element, if there is one.
func (f *frame) advanceInMap(p *place, to visitor) (more bool, err error) {
	e, part := f.entry, f.next
	if f.next++; part%2 == 1 {
		p.node, p.value = f.node.elem, e.elem
		return true, nil
	}
	if part > 0 {
		if err := to.endEntry(f.value, e); err != nil || part == f.parts {
			return false, err
		}
	}
	p.node, p.value, e.index = f.node.key, e.key, part/2
	to.beginEntry(f.value, e)
	return true, nil
}
