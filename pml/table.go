package pml

import (
	"iter"

	"github.com/shmrun/shmrun/internal/base/intrusive"
	"github.com/shmrun/shmrun/internal/call"
)

// A key is what matching compares. Its source is a world rank. In a receive's key, the
// source and the tag may be wild.
type key struct {
	context     uint64
	source, tag int32
}

// group and lane undo call.ContextOf.
func (k key) group() uint64   { return k.context >> 1 }
func (k key) lane() call.Lane { return call.Lane(k.context & 1) }

// A table maps each key to a first-in, first-out queue, in constant time and
// without allocating once it has grown. It is open addressing with linear
// probing, because a Go map's insert and delete cost more than a whole receive.
type table[T any] struct {
	entries []entry[T]
	keys    int
}

type entry[T any] struct {
	key    key
	oldest *intrusive.Link[T] // nil in a vacant entry
}

func (t *table[T]) hash(k key) int {
	const golden = 0x9e3779b97f4a7c15
	mixed := (k.context*golden + uint64(uint32(k.source))<<32 + uint64(uint32(k.tag))) * golden
	return int((mixed >> 32) * uint64(len(t.entries)) >> 32)
}

// find returns the index of the key's entry, or of the vacancy where it belongs.
func (t *table[T]) find(k key) int {
	i := t.hash(k)
	for t.entries[i].oldest != nil && t.entries[i].key != k {
		i = (i + 1) & (len(t.entries) - 1)
	}
	return i
}

// first returns the link of the oldest item under the key, or nil.
func (t *table[T]) first(k key) *intrusive.Link[T] {
	if t.keys == 0 {
		return nil
	}
	return t.entries[t.find(k)].oldest
}

// queue yields the items under the key, oldest first.
func (t *table[T]) queue(k key) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		oldest := t.first(k)
		for l := oldest; l != nil && yield(l.Item) && l.Next != oldest; {
			l = l.Next
		}
	}
}

func (t *table[T]) push(k key, l *intrusive.Link[T]) {
	if 2*t.keys >= len(t.entries) {
		t.resize(max(16, 2*len(t.entries)))
	}
	e := &t.entries[t.find(k)]
	if e.oldest == nil {
		l.Prev, l.Next = l, l
		e.key, e.oldest = k, l
		t.keys++
		return
	}
	l.Prev, l.Next = e.oldest.Prev, e.oldest
	l.Prev.Next, l.Next.Prev = l, l
}

// pop removes and returns what first would.
func (t *table[T]) pop(k key) *intrusive.Link[T] {
	if t.keys == 0 {
		return nil
	}
	i := t.find(k)
	l := t.entries[i].oldest
	switch {
	case l == nil:
	case l.Next == l:
		t.vacate(i)
	default:
		l.Prev.Next, l.Next.Prev, t.entries[i].oldest = l.Next, l.Prev, l.Next
	}
	return l
}

// remove takes out a link that was pushed under the key.
func (t *table[T]) remove(k key, l *intrusive.Link[T]) {
	i := t.find(k)
	if l.Next == l {
		t.vacate(i)
		return
	}
	l.Prev.Next, l.Next.Prev = l.Next, l.Prev
	if t.entries[i].oldest == l {
		t.entries[i].oldest = l.Next
	}
}

// vacate empties an entry, and moves back those that had probed past it.
func (t *table[T]) vacate(hole int) {
	mask := len(t.entries) - 1
	for i := (hole + 1) & mask; t.entries[i].oldest != nil; i = (i + 1) & mask {
		if (i-t.hash(t.entries[i].key))&mask >= (i-hole)&mask {
			t.entries[hole], hole = t.entries[i], i
		}
	}
	t.entries[hole].oldest = nil
	if t.keys--; 8*t.keys < len(t.entries) && len(t.entries) > keptEntries {
		t.resize(len(t.entries) / 2)
	}
}

// keptEntries is the size below which a table does not shrink.
const keptEntries = 1 << 15

func (t *table[T]) resize(entries int) {
	old := t.entries
	t.entries = make([]entry[T], entries)
	for _, e := range old {
		if e.oldest != nil {
			t.entries[t.find(e.key)] = e
		}
	}
}
