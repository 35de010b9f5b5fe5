package check

import (
	"math/rand/v2"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// A span is a buffer of a request, and the root of a tree of them. The tree is a
// treap by address, so overlaps are found in logarithmic time. Nil is the empty tree.
type span struct {
	owner       *entry
	start, end  uint64
	furthest    uint64 // the greatest end in the tree
	priority    uint32
	left, right *span
}

func bounds(buf []byte) (start, end uint64) {
	return overlay.Address(buf), overlay.Address(buf) + uint64(len(buf))
}

// with returns the tree with a buffer added, unless that is empty.
func (t *span) with(buf []byte, owner *entry) *span {
	if len(buf) == 0 {
		return t
	}
	start, end := bounds(buf)
	below, above := t.split(start)
	return merge(merge(below, &span{owner: owner, start: start, end: end, furthest: end, priority: rand.Uint32()}), above)
}

// without returns the tree less the buffers that overlap buf, and adds their owners to a list.
func (t *span) without(buf []byte, owners *[]*entry) *span {
	start, end := bounds(buf)
	if t == nil || len(buf) == 0 || t.furthest <= start {
		return t
	}
	if t.left = t.left.without(buf, owners); t.start < end {
		if t.right = t.right.without(buf, owners); t.end > start {
			*owners = append(*owners, t.owner)
			return merge(t.left, t.right)
		}
	}
	return t.updated()
}

func (t *span) split(at uint64) (below, above *span) {
	switch {
	case t == nil:
		return nil, nil
	case t.start < at:
		t.right, above = t.right.split(at)
		return t.updated(), above
	}
	below, t.left = t.left.split(at)
	return below, t.updated()
}

func merge(below, above *span) *span {
	switch {
	case below == nil:
		return above
	case above == nil:
		return below
	case below.priority > above.priority:
		below.right = merge(below.right, above)
		return below.updated()
	}
	above.left = merge(below, above.left)
	return above.updated()
}

func (t *span) updated() *span {
	t.furthest = t.end
	for _, child := range [...]*span{t.left, t.right} {
		if child != nil {
			t.furthest = max(t.furthest, child.furthest)
		}
	}
	return t
}
