package codec

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
)

// shape hashes the structure of root, so that types which differ only in their names
// get the same hash.
//
// Types can be recursive, so it works in rounds: each node's hash becomes that of its
// label and its children's previous hashes. It stops at the first round that tells no
// more nodes apart than the one before, as no later round would either.
func (g graph) shape(root *node) uint64 {
	var hashes map[*node]uint64
	for known := 0; ; {
		next := make(map[*node]uint64, len(g))
		for _, n := range g {
			next[n] = hash(n.label(hashes))
		}
		distinct := slices.Compact(slices.Sorted(maps.Values(next)))
		if len(distinct) <= known {
			return hash(fmt.Sprintf("%x of %x", next[root], distinct))
		}
		hashes, known = next, len(distinct)
	}
}

// label describes n, given hashes for its children. It is part of the format.
func (n *node) label(hashes map[*node]uint64) string {
	switch n.class {
	case boolClass:
		return "bool"
	case intClass:
		return fmt.Sprintf("int%d", n.typ.Bits())
	case uintClass:
		return fmt.Sprintf("uint%d", n.typ.Bits())
	case floatClass:
		return fmt.Sprintf("float%d", n.typ.Bits())
	case complexClass:
		return fmt.Sprintf("complex%d", n.typ.Bits())
	case stringClass:
		return "string"
	case arrayClass:
		return fmt.Sprintf("[%d]%x", n.typ.Len(), hashes[n.elem])
	case sliceClass:
		return fmt.Sprintf("[]%x", hashes[n.elem])
	case mapClass:
		return fmt.Sprintf("map[%x]%x", hashes[n.key], hashes[n.elem])
	case pointerClass:
		return fmt.Sprintf("*%x", hashes[n.elem])
	case marshalerClass:
		return fmt.Sprintf("%s by %s", n.typ, n.marshaler.name)
	}
	label := []byte("struct")
	for _, f := range n.fields {
		label = fmt.Appendf(label, " %s %x", f.name, hashes[f.node])
	}
	return string(label)
}

func hash(s string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(s)) // a hash never fails
	return h.Sum64()
}
