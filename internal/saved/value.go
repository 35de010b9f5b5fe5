package saved

import (
	"fmt"
	"reflect"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/store"
)

// A Value is what one reader gets of a value: a whole section, or a stretch of a list or an array.
type Value struct {
	Entry
	Len int // in elements, if the value is raw or is a stretch

	from  *Checkpoint
	size  int    // of a raw element
	spans []span // of a stretch of a list
	part  *Part  // of a stretch of an array
}

// A span is n elements of a section, from start on.
type span struct {
	Entry
	start, n int
}

// Section returns all that e holds. size is that of an element, if e is raw.
func (c *Checkpoint) Section(e Entry, size int) Value {
	v := Value{Entry: e, from: c, size: size}
	if e.Kind == store.Raw {
		v.Len = int(e.Size) / size
	}
	return v
}

// total returns the number of elements in the list or distributed array that e is a part of, and
// their size if they are raw. The files are known to have room for them all.
func (c *Checkpoint) total(e Entry) (total, size int, _ error) {
	for rank := range c.Ranks {
		part, err := c.sibling(e, rank)
		if err != nil {
			return 0, 0, err
		}
		n := int64(min(part.Count, maxElements))
		if e.Kind == store.Raw && size == 0 && n != 0 {
			size = max(int(part.Size/n), 1)
		}
		if e.Kind == store.Raw && (n > part.Size || size != 0 && part.Size/int64(size) != n) {
			return 0, 0, part.impossible(fmt.Sprintf("has %d elements in %d bytes", part.Count, part.Size))
		}
		total = min(total+int(n), maxElements)
	}
	return total, size, nil
}

// Stretch returns some elements of the list or distributed array that e is a part of. They are those
// that choose gives, from their total. size is that of an element, if e is raw.
func (c *Checkpoint) Stretch(e Entry, size int, choose func(total int) (start, n int)) (Value, error) {
	total, savedSize, err := c.total(e)
	if err != nil {
		return Value{}, err
	}
	if savedSize != 0 && savedSize != size {
		return Value{}, e.impossible(fmt.Sprintf("has elements of %d bytes, not %d", savedSize, size))
	}
	start, n := choose(total)
	v := Value{Entry: e, Len: n, from: c, size: size, spans: []span{}}
	if e.Kind == store.Raw {
		v.Shape &^= NilSlice
	}
	if e.Scope == store.Distributed {
		dims, err := c.Dims(e)
		if volume, _ := Volume(dims); err == nil && volume != total {
			err = e.impossible(fmt.Sprintf("has the shape %v, but its parts have %d elements", dims, total))
		}
		v.part = stretch(dims, start, n)
		return v, err
	}
	for rank := 0; n > 0; rank++ {
		part, _ := c.sibling(e, rank) // as total has
		has := int(min(part.Count, maxElements))
		if taken := min(has-start, n); taken > 0 {
			v.spans, n = append(v.spans, span{part, start, taken}), n-taken
		}
		start = max(start-has, 0)
	}
	return v, nil
}

// Read fills dst, which has the size of a raw value.
func (v Value) Read(dst datatype.Buffer) error {
	if v.part != nil {
		return v.from.ReadPart(v.Entry, v.part, dst, v.size)
	}
	spans := v.spans
	if spans == nil {
		file, err := v.from.file(v.Rank)
		if err != nil {
			return err
		}
		if dst.Type.Map == nil {
			return file.Read(v.Entry.Entry, dst.Bytes())
		}
		spans = []span{{v.Entry, 0, v.Len}}
	}
	t := newTransfer(dst, v.size)
	for _, s := range spans {
		file, err := v.from.file(s.Rank)
		if err != nil {
			return err
		}
		t.begin(file, s.Entry.Entry)
		if t.add(s.start, t.done, s.n); t.flush() != nil {
			break
		}
	}
	return t.err
}

// ReadSlice makes a slice equal to a raw value, in its own memory if that has room.
func (v Value) ReadSlice(slice reflect.Value) error {
	switch {
	case v.Shape&NilSlice != 0:
		slice.SetZero()
	case slice.IsNil() || slice.Cap() < v.Len:
		slice.Set(reflect.MakeSlice(slice.Type(), v.Len, v.Len))
	default:
		slice.SetLen(v.Len)
	}
	return v.Read(datatype.BufferOf(datatype.BytesOf(slice)))
}

// Decode returns an encoded value, as a t.
func (v Value) Decode(t reflect.Type) (reflect.Value, error) {
	if v.spans == nil {
		return v.from.decode(v.Entry, t)
	}
	joined := reflect.New(t).Elem()
	joined.Set(reflect.MakeSlice(t, 0, 0))
	for _, s := range v.spans {
		list, err := v.from.decode(s.Entry, t)
		if err != nil {
			return list, err
		}
		if uint64(list.Len()) != s.Count {
			return list, s.impossible(fmt.Sprintf("has %d elements, not %d", list.Len(), s.Count))
		}
		joined.Set(reflect.AppendSlice(joined, list.Slice(s.start, s.start+s.n)))
	}
	return joined, nil
}

func (c *Checkpoint) decode(e Entry, t reflect.Type) (reflect.Value, error) {
	data, err := c.Bytes(e)
	if err != nil {
		return reflect.Value{}, err
	}
	v, err := codec.DecodeValue(data, t)
	if err != nil {
		err = fmt.Errorf("%q: %w", e.Name, err)
	}
	return v, err
}

// ReadInto sets a variable to the value that a rank had under a name. It reads a distributed array whole.
func (c *Checkpoint) ReadInto(rank int, name string, variable reflect.Value) error {
	e, err := c.Find(rank, name)
	if err != nil {
		return err
	}
	t := variable.Type()
	as, err := LabelOf(name, t)
	if e.Kind == store.Required {
		as, err = CodedLabel(store.Required, name, t)
	}
	if err == nil {
		err = e.Check(as, elementSize(t))
	}
	if err != nil {
		return err
	}
	v := c.Section(e, elementSize(t))
	if e.Scope == store.Distributed {
		if v, err = c.Stretch(e, v.size, func(total int) (int, int) { return 0, total }); err != nil {
			return err
		}
	}
	if e.Kind == store.Raw {
		return v.ReadSlice(variable)
	}
	decoded, err := v.Decode(t)
	if err == nil {
		variable.Set(decoded)
	}
	return err
}

// elementSize returns the size of the elements of a raw slice, or zero for any other type.
func elementSize(t reflect.Type) int {
	if !IsRaw(t) {
		return 0
	}
	return int(t.Elem().Size())
}
