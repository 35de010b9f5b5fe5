package checkpoint

import (
	"reflect"

	"github.com/shmrun/shmrun/internal/base/datatype"
)

// A path names a part of the registered state, in any run of the program. It
// starts at the pointer that was registered. Each step is the index of a field or
// an element, or zero to follow a pointer.
type path struct {
	Name  string
	Steps []int
}

// maxSteps bounds a path, and with it the search for references.
const maxSteps = 64

// resolve returns what p names now, or the zero Value.
func (c *Checkpointer) resolve(p path) reflect.Value {
	i, ok := c.named[p.Name]
	if !ok || !c.items[i].isVariable() {
		return reflect.Value{}
	}
	v := c.items[i].value.Addr()
	for _, step := range p.Steps {
		switch kind := v.Kind(); {
		case kind == reflect.Pointer:
			v = v.Elem()
		case kind == reflect.Struct && uint(step) < uint(v.NumField()):
			v = v.Field(step)
		case (kind == reflect.Slice || kind == reflect.Array) && uint(step) < uint(v.Len()):
			v = v.Index(step)
		default:
			return reflect.Value{}
		}
	}
	return v
}

// An extent is a range of addresses.
type extent struct{ start, end uintptr }

// extentOf returns the memory that a pointer or slice refers to. That of anything
// else is empty.
func extentOf(v reflect.Value) extent {
	switch {
	case v.Kind() == reflect.Slice:
		return extent{v.Pointer(), v.Pointer() + uintptr(v.Len())*v.Type().Elem().Size()}
	case v.Kind() == reflect.Pointer && !v.IsNil():
		return extent{v.Pointer(), v.Pointer() + v.Type().Elem().Size()}
	}
	return extent{}
}

func (e extent) size() uintptr { return e.end - e.start }

func (e extent) overlaps(other extent) bool { return max(e.start, other.start) < min(e.end, other.end) }

// references calls visit for each registered pointer, and for each pointer and
// slice that those lead to outside maps. visit must copy the path to keep it.
func (c *Checkpointer) references(visit func(path, reflect.Value)) {
	w := walker{visit: visit, entered: map[identity]bool{}, searchable: map[reflect.Type]bool{}}
	for _, it := range c.items {
		if it.isVariable() {
			w.entered[identityOf(it.value.Addr())] = true
		}
	}
	steps := make([]int, 0, maxSteps)
	for _, it := range c.items {
		if it.isVariable() {
			w.walk(path{it.Name, steps}, it.value.Addr())
		}
	}
}

type walker struct {
	visit      func(path, reflect.Value)
	entered    map[identity]bool
	searchable map[reflect.Type]bool
}

// An identity is the same for references that are equal in every way.
type identity struct {
	extent
	capacity int
	typ      reflect.Type
}

func identityOf(ref reflect.Value) identity {
	id := identity{extent: extentOf(ref), typ: ref.Type()}
	if ref.Kind() == reflect.Slice {
		id.capacity = ref.Cap()
	}
	return id
}

func (w *walker) walk(p path, v reflect.Value) {
	down := func(step int, part reflect.Value) {
		if len(p.Steps) < maxSteps && w.mayRefer(part.Type()) {
			w.walk(path{p.Name, append(p.Steps, step)}, part)
		}
	}
	if kind := v.Kind(); kind == reflect.Pointer || kind == reflect.Slice {
		if extentOf(v).size() == 0 {
			return
		}
		if w.visit(p, v); !w.mayRefer(v.Type().Elem()) {
			return
		}
		// What equal references lead to is walked only once. A registered variable is
		// walked under its own name, and not through a pointer to it.
		id := identityOf(v)
		if w.entered[id] && len(p.Steps) > 0 {
			return
		}
		w.entered[id] = true
	}
	switch v.Kind() {
	case reflect.Pointer:
		down(0, v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			down(i, v.Field(i))
		}
	default:
		for i := range v.Len() {
			down(i, v.Index(i))
		}
	}
}

// mayRefer reports whether a t is, or may hold, a pointer or slice that we can set.
func (w *walker) mayRefer(t reflect.Type) bool {
	may, known := w.searchable[t]
	if !known {
		may = t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || hasParts(t) && datatype.For(t).Err != nil
		w.searchable[t] = may
	}
	return may
}

// locate returns the steps from outer, a pointer or slice, to the part of its memory
// that ref points to, or to the first element of ref if that is a slice.
func locate(ref, outer reflect.Value) (steps []int, ok bool) {
	want, v := extentOf(ref), outer
	for {
		step, parent := 0, v
		switch kind := v.Kind(); {
		case kind == reflect.Pointer && steps == nil:
			v = v.Elem()
		case kind == reflect.Slice && steps == nil, kind == reflect.Array:
			step = int((want.start - v.Index(0).UnsafeAddr()) / v.Type().Elem().Size())
			v = v.Index(step)
		case kind == reflect.Struct:
			for step < v.NumField() && !extentOf(v.Field(step).Addr()).overlaps(extent{want.start, want.start + 1}) {
				step++
			}
			if step == v.NumField() {
				return nil, false
			}
			v = v.Field(step)
		default:
			return nil, false
		}
		if steps = append(steps, step); v.Type() == ref.Type().Elem() {
			fits := ref.Kind() == reflect.Pointer ||
				(parent.Kind() == reflect.Slice || parent.Kind() == reflect.Array) && step+ref.Len() <= parent.Len()
			return steps, fits && v.CanSet() && v.Addr().Pointer() == want.start
		}
	}
}
