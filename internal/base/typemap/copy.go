package typemap

// Pack fills packed with the bytes, from offset on, of the packed form of the elements
// that start at base.
func (t *Type) Pack(packed []byte, base uintptr, offset int) {
	(&copier{packed: packed}).elements(t, base, offset)
}

// Unpack is the inverse of Pack.
func (t *Type) Unpack(packed []byte, base uintptr, offset int) {
	(&copier{packed: packed, unpack: true}).elements(t, base, offset)
}

// A copier walks a type until it has used up packed. Each method first passes over skip
// bytes of the packed form.
type copier struct {
	packed []byte
	done   int // bytes of packed
	unpack bool
}

func (c *copier) room() int { return len(c.packed) - c.done }

// next returns the next n bytes of packed, and counts them as done.
func (c *copier) next(n int) []byte {
	c.done += n
	return c.packed[c.done-n : c.done]
}

func (c *copier) elements(t *Type, base uintptr, skip int) {
	switch {
	case len(c.packed) == 0:
	case skip == 0 && len(c.packed) == t.Size && len(t.parts) == 1 && t.parts[0].dense && !t.dense: // as in a column
		p := &t.parts[0]
		c.runs(base+uintptr(p.disp+p.TrueLB), p.count, p.Size, p.stride)
	default:
		c.part(&part{Type: t, count: (skip+len(c.packed)-1)/t.Size + 1, stride: t.Extent()}, base, skip)
	}
}

func (c *copier) part(p *part, base uintptr, skip int) {
	at, left := base+uintptr(p.disp), p.count
	if p.dense && (left == 1 || p.stride == p.Size) {
		c.run(at+uintptr(p.TrueLB+skip), left*p.Size-skip)
		return
	}
	if skip != 0 {
		whole := skip / p.Size
		c.element(p.Type, at+uintptr(whole*p.stride), skip%p.Size)
		at, left = at+uintptr((whole+1)*p.stride), left-whole-1
	}
	n := left // whole elements that there is room for
	if n*p.Size > c.room() {
		n = c.room() / p.Size
	}
	switch {
	case p.dense:
		c.runs(at+uintptr(p.TrueLB), n, p.Size, p.stride)
	case len(p.parts) == 1 && p.parts[0].dense: // as in a face of a cube
		row := &p.parts[0]
		for i := range n {
			c.runs(at+uintptr(i*p.stride+row.disp+row.TrueLB), row.count, row.Size, row.stride)
		}
	default:
		n = 0
	}
	for at, left = at+uintptr(n*p.stride), left-n; left > 0 && c.room() != 0; left-- {
		c.element(p.Type, at, 0)
		at += uintptr(p.stride)
	}
}

func (c *copier) element(t *Type, base uintptr, skip int) {
	if t.dense {
		c.run(base+uintptr(t.TrueLB+skip), t.Size-skip)
		return
	}
	i := 0
	if skip != 0 {
		i = t.partAt(skip)
		skip -= t.parts[i].before
	}
	for ; i < len(t.parts) && c.room() != 0; i++ {
		if skip == 0 && t.parts[i].word {
			if i += c.words(t.parts[i:], base); i == len(t.parts) {
				return
			}
		}
		c.part(&t.parts[i], base, skip)
		skip = 0
	}
}

// run copies as many of the n bytes at an address as packed has room for.
func (c *copier) run(at uintptr, n int) {
	if n = min(n, c.room()); c.unpack {
		copy(Memory(at, n), c.next(n))
	} else {
		copy(c.next(n), Memory(at, n))
	}
}

// runs copies n whole runs of one size.
func (c *copier) runs(at uintptr, n, size, stride int) {
	switch packed := c.next(n * size); {
	case size == 8:
		copyStrided[uint64](packed, at, stride, c.unpack)
	case size == 4:
		copyStrided[uint32](packed, at, stride, c.unpack)
	case size == 16:
		copyStrided[[16]byte](packed, at, stride, c.unpack)
	case c.unpack:
		for i := range n {
			copy(Memory(at+uintptr(i*stride), size), packed[i*size:])
		}
	default:
		for i := range n {
			copy(packed[i*size:], Memory(at+uintptr(i*stride), size))
		}
	}
}
