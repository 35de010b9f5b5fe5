package codec

import (
	"fmt"
	"hash/crc32"
	"math/bits"
	"reflect"
)

// An encoder walks a value twice: to measure its columns, and then to write each
// straight to its place in the result.
type encoder struct {
	walker
	schema  *schema
	root    reflect.Value
	cols    columns
	writing bool

	anchors   []reference
	marshaled map[reference]marshaled
}

// A reference is the identity of a pointer, slice or map, or of a variable.
type reference struct {
	node   *node
	target uintptr
	len    int
}

// measure checks the value, and works out the size of each column.
func (e *encoder) measure() error {
	if err := e.walk(e.schema.root, e.root, e); err != nil {
		return err
	}
	if int64(e.cols.messageLen()) >= maxSize {
		return errTooLarge
	}
	return nil
}

// write appends the measured value to b, which has room for it.
func (e *encoder) write(b []byte) ([]byte, error) {
	out := layOut(b, e.schema, &e.cols)
	measured := e.cols
	for id := range e.cols {
		e.cols[id].items, e.cols[id].size = 0, 0
	}
	e.writing = true
	if err := e.walk(e.schema.root, e.root, e); err != nil {
		return nil, err
	}
	for id, c := range e.cols {
		if c.items != measured[id].items || c.size != measured[id].size {
			// A marshaler need not return the same length twice, if it compresses a map.
			out = layOut(append(make([]byte, 0, len(b)+encodedLen(e.schema, &e.cols)), b...), e.schema, &e.cols)
			break
		}
	}
	return seal(out, len(b)), nil
}

func (e *encoder) put(id columnID, x uint64) {
	c := &e.cols[id]
	c.items++
	c.size += uintLen(x)
	if e.writing {
		c.data = appendUint(c.data, x)
	}
}

func putBytes[B string | []byte](e *encoder, id columnID, b B) error {
	e.put(id, uint64(len(b)))
	c := &e.cols[id]
	c.size += len(b)
	if e.writing {
		c.data = append(c.data, b...)
	}
	return c.checkSize()
}

// checkSize lets a walk end as soon as one column is too large. A small value can
// flatten to an enormous one, if many of its pointers share a target.
func (c *column) checkSize() error {
	if int64(c.size) >= maxSize {
		return errTooLarge
	}
	return nil
}

func (e *encoder) leaf(p *place) error {
	switch v := p.value; p.node.class {
	case boolClass:
		var bit uint64
		if v.Bool() {
			bit = 1
		}
		e.put(uintColumn, bit)
	case intClass:
		e.put(intColumn, fromInt(v.Int()))
	case uintClass:
		e.put(uintColumn, v.Uint())
	case floatClass:
		e.put(floatColumn, fromFloat(v.Float()))
	case complexClass:
		e.put(floatColumn, fromFloat(real(v.Complex())))
		e.put(floatColumn, fromFloat(imag(v.Complex())))
	case stringClass:
		return putBytes(e, stringColumn, v.String())
	case marshalerClass:
		data, err := e.marshal(p)
		if err != nil {
			return err
		}
		return putBytes(e, stringColumn, data)
	}
	return nil
}

// marshaled is what a marshaler returned in the first walk. The checksum tells
// whether it has since reused the memory.
type marshaled struct {
	data     []byte
	checksum uint32
}

// minKept is the shortest result of a marshaler that is worth keeping for the
// second walk. A shorter one is made again.
const minKept = 1 << 10

func (e *encoder) marshal(p *place) ([]byte, error) {
	variable := reference{node: p.node, target: p.value.UnsafeAddr()}
	if m, ok := e.marshaled[variable]; ok && crc32.ChecksumIEEE(m.data) == m.checksum {
		return m.data, nil
	}
	data, err := p.node.marshaler.marshal(p.value)
	if err == nil && len(data) >= minKept && !e.writing && !p.transient {
		if e.marshaled == nil {
			e.marshaled = map[reference]marshaled{}
		}
		e.marshaled[variable] = marshaled{data, crc32.ChecksumIEEE(data)}
	}
	return data, err
}

func (e *encoder) block(memory []byte) error { return putBytes(e, blockColumn, memory) }

func (e *encoder) header(p *place) (count int, err error) {
	n, v := p.node, p.value
	if v.IsNil() {
		e.put(uintColumn, nilHeader)
		return 0, nil
	}
	count = n.parts(v)
	e.put(uintColumn, uint64(count)+1)
	switch {
	case e.closesCycle(reference{n, v.Pointer(), count}, p.depth):
		return 0, errCycle
	case n.class == mapClass && !e.writing && n.key.holdsMarshaler():
		return count, checkKeysDistinct(n.key, v)
	}
	return count, e.cols[uintColumn].checkSize()
}

// closesCycle detects cycles by Brent's algorithm. The anchors are the references at
// depths 1, 2, 4 and so on of the current path, and each reference is compared with
// the nearest anchor above it. A walk that has entered a cycle meets an anchor again
// within a few laps.
func (e *encoder) closesCycle(r reference, depth int) bool {
	above := bits.Len(uint(depth - 1))
	if depth&(depth-1) == 0 {
		e.anchors = append(e.anchors[:above], r)
	}
	return above > 0 && e.anchors[above-1] == r
}

func (e *encoder) beginEntry(m reflect.Value, entry *entry) {
	if entry.index == 0 {
		entry.iter.Reset(m)
	}
	entry.iter.Next()
	entry.key.SetIterKey(&entry.iter)
	entry.elem.SetIterValue(&entry.iter)
}

func (e *encoder) endEntry(reflect.Value, *entry) error { return nil }

// checkKeysDistinct refuses a map two of whose keys would arrive as one, such as
// times that differ only in their monotonic readings.
func checkKeysDistinct(keyNode *node, m reflect.Value) error {
	changed := map[any]bool{} // the keys that arrive in place of others
	sent, arrived := reflect.New(keyNode.typ).Elem(), reflect.New(keyNode.typ).Elem()
	for entry := m.MapRange(); entry.Next(); {
		sent.SetIterKey(entry)
		arrived.Set(sent)
		if err := remarshal(keyNode, arrived, sent); err != nil {
			return err
		}
		if arrived.Equal(sent) {
			continue
		}
		if m.MapIndex(arrived).IsValid() || changed[arrived.Interface()] {
			return fmt.Errorf("two keys of a %v would both arrive as %v", m.Type(), arrived)
		}
		changed[arrived.Interface()] = true
	}
	return nil
}

// remarshal sets each marshaler in the map key dst to what src's would arrive as.
func remarshal(n *node, dst, src reflect.Value) error {
	if n.class == marshalerClass {
		data, err := n.marshaler.marshal(src)
		if err != nil {
			return err
		}
		dst.SetZero()
		return n.marshaler.unmarshal(dst, data)
	}
	for i := range n.parts(src) {
		part, from := n.part(src, i)
		_, to := n.part(dst, i)
		if err := remarshal(part, to, from); err != nil {
			return err
		}
	}
	return nil
}
