// Package spare keeps memory for reuse, so that steady traffic allocates nothing,
// and gives back what only a burst needed.
package spare

import (
	"reflect"
	"weak"
)

// keptBytes is how large an array may stay when there is no more need of it.
const keptBytes = 1 << 20

// excessive reports whether list's array is too large to keep for reuse.
func excessive[T any](list []T) bool {
	const few = 1 << 10 // spares short lists the call
	return cap(list) > few && cap(list)*int(reflect.TypeFor[T]().Size()) > keptBytes
}

// Emptied returns an empty list, in list's array unless that is excessive. It does
// not clear the elements.
func Emptied[T any](list []T) []T {
	if excessive(list) {
		return nil
	}
	return list[:0]
}

// Remove puts the last element in the place of the one at i.
func Remove[T any](list []T, i int) []T {
	last := len(list) - 1
	list[i] = list[last]
	clear(list[last:])
	if last == 0 {
		return Emptied(list)
	}
	return list[:last]
}

// A Stack holds idle objects until the next garbage collection frees them. Unlike
// a sync.Pool it needs its owner's lock, and loses nothing in between.
type Stack[T any] struct{ items weak.Pointer[[]*T] }

// Push adds an object that nothing else uses.
func (s *Stack[T]) Push(item *T) {
	items := s.items.Value()
	if items == nil {
		items = new([]*T)
		s.items = weak.Make(items)
	}
	*items = append(*items, item)
}

// Pop returns the newest object, or nil.
func (s *Stack[T]) Pop() (item *T) {
	if items := s.items.Value(); items != nil && len(*items) != 0 {
		last := len(*items) - 1
		item, (*items)[last], *items = (*items)[last], nil, (*items)[:last]
	}
	return item
}
