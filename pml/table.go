package pml

import (
	"iter"
	"math/bits"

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

// A table maps each key to a first-in, first-out queue, in constant time and without
// allocating once it has grown. It is written out, and its entries are fields of their
// items, because a Go map's insert and delete cost more than a whole receive.
type table[T any] struct {
	buckets []*entry[T] // each leads to the oldest entries of the keys that hash to it
	keys    int
	shift   uint8 // 64 less the logarithm of the number of buckets
}

// An entry puts an item in one table. Its owner sets the item and the key before a push.
type entry[T any] struct {
	key        key
	chain      *entry[T] // if this is the oldest with its key: the next such in the bucket
	prev, next *entry[T] // in the circular queue of its key
	item       *T
}

// hash scatters blocks of eight tags over its high bits.
func (k key) hash() uint64 {
	const golden = 0x9e3779b97f4a7c15
	return (k.context*golden + uint64(k.source)<<32 + uint64(k.tag>>3)) * golden
}

// bucket keeps the tags of a block in one cache line, since programs count through them.
func (t *table[T]) bucket(hash uint64, tag int32) **entry[T] {
	return &t.buckets[hash>>(t.shift&63)^uint64(tag&7)]
}

// find returns the pointer, in a chain, to the key's oldest entry or else to nil.
func find[T any](at **entry[T], k key) **entry[T] {
	for *at != nil && (*at).key != k {
		at = &(*at).chain
	}
	return at
}

// first returns the oldest item under the key, or nil.
func (t *table[T]) first(k key) *T {
	for item := range t.queue(k) {
		return item
	}
	return nil
}

// queue yields the items under the key, oldest first.
func (t *table[T]) queue(k key) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		if t.keys == 0 {
			return
		}
		oldest := *find(t.bucket(k.hash(), k.tag), k)
		for e := oldest; e != nil && yield(e.item) && e.next != oldest; {
			e = e.next
		}
	}
}

func (t *table[T]) push(e *entry[T]) {
	if 2*t.keys >= len(t.buckets) {
		t.resize(max(16, 2*len(t.buckets)))
	}
	at := find(t.bucket(e.key.hash(), e.key.tag), e.key)
	if oldest := *at; oldest != nil {
		e.prev, e.next = oldest.prev, oldest
		e.prev.next, oldest.prev = e, e
		return
	}
	*at, e.chain, e.prev, e.next = e, nil, e, e
	t.keys++
}

// pop removes and returns what first would.
func (t *table[T]) pop(k key) *T {
	if t.keys == 0 {
		return nil
	}
	at := find(t.bucket(k.hash(), k.tag), k)
	e := *at
	if e == nil {
		return nil
	}
	if next := e.next; next != e {
		*at, next.chain, next.prev, e.prev.next = next, e.chain, e.prev, next
		return e.item
	}
	*at = e.chain
	if t.keys--; len(t.buckets) > keptBuckets && 8*t.keys < len(t.buckets) {
		t.resize(len(t.buckets) / 2)
	}
	return e.item
}

// The next two are the commonest cases of push and pop, and are small enough to be inlined.

// pushFirst is push for an entry whose bucket is empty, and reports whether it was.
func (t *table[T]) pushFirst(e *entry[T], hash uint64) bool {
	if 2*t.keys >= len(t.buckets) {
		return false
	}
	at := t.bucket(hash, e.key.tag)
	if *at != nil {
		return false
	}
	*at, e.chain, e.prev, e.next = e, nil, e, e
	t.keys++
	return true
}

// popOnly is pop for a key that is first in its bucket and has one item. For any other it returns
// nil. The table must be kept.
func (t *table[T]) popOnly(k key, hash uint64) *T {
	at := t.bucket(hash, k.tag)
	if e := *at; e != nil && e.key == k && e.next == e {
		*at = e.chain
		t.keys--
		return e.item
	}
	return nil
}

// remove takes out an entry that was pushed.
func (t *table[T]) remove(e *entry[T]) {
	if *find(t.bucket(e.key.hash(), e.key.tag), e.key) == e {
		t.pop(e.key)
	} else {
		e.prev.next, e.next.prev = e.next, e.prev
	}
}

// keptBuckets is the size below which a table does not shrink.
const keptBuckets = 1 << 15

// isKept reports whether the table has buckets, and too few to shrink.
func (t *table[T]) isKept() bool { return uint(len(t.buckets)-1) < keptBuckets }

func (t *table[T]) resize(buckets int) {
	old := t.buckets
	t.buckets, t.shift = make([]*entry[T], buckets), uint8(bits.LeadingZeros64(uint64(buckets-1)))
	for _, e := range old {
		for e != nil {
			at := t.bucket(e.key.hash(), e.key.tag)
			e, e.chain, *at = e.chain, *at, e
		}
	}
}
