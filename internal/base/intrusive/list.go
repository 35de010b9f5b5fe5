// Package intrusive is a doubly linked list whose links are fields of its items, so
// that adding and removing take constant time and allocate nothing.
package intrusive

// A Link puts an item in one circular list. Its owner sets Item before using it.
type Link[T any] struct {
	Prev, Next *Link[T]
	Item       *T
}

// Unlink takes l out of its list, and leaves l's own pointers as they were.
func (l *Link[T]) Unlink() { l.Prev.Next, l.Next.Prev = l.Next, l.Prev }

// A List holds items in the order in which they were pushed. The zero List is empty.
type List[T any] struct {
	Head Link[T] // has no item; its pointers are nil until the first Push
}

// Push adds a link at the end.
func (q *List[T]) Push(l *Link[T]) {
	if q.Head.Next == nil {
		q.Head.Prev = &q.Head
	}
	l.Prev, l.Next = q.Head.Prev, &q.Head
	l.Prev.Next, q.Head.Prev = l, l
}

// Empty reports whether the list has no item.
func (q *List[T]) Empty() bool { return q.Head.Next == nil || q.Head.Next == &q.Head }

// All yields the items, oldest first. The loop may unlink the item that it is given.
func (q *List[T]) All(yield func(*T) bool) {
	for l := q.Head.Next; l != nil && l != &q.Head; {
		item := l.Item
		if l = l.Next; !yield(item) {
			return
		}
	}
}
