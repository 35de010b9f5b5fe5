//go:build linux

package face

import (
	"runtime"
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/typemap"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
)

// A dataType is an MPI datatype. The kind of each leaf of its map is a predefined handle.
type dataType struct {
	object
	*typemap.Type
	recipe    recipe
	committed bool
	permanent bool
	marked    atomic.Bool   // it has had a name or an attribute
	base      *dataType     // the one predefined type that it is made of, or nil
	scattered datatype.Type // its bytes, for a buffer that is not contiguous

	// Only a predefined type has these.
	family  abi.Family
	element *datatype.Type // as the core knows it
	align   int            // that a kernel needs
}

var types = table[dataType]{noun: "datatype", class: abi.ErrType, null: abi.DatatypeNull}

var bytesType = datatype.Of[byte]()

func newType(layout *typemap.Type, base *dataType, r recipe) *dataType {
	t := &dataType{object: object{noun: types.noun}, Type: layout, base: base, recipe: r, scattered: *bytesType}
	t.scattered.Map = layout
	return t
}

// pairs gives the value and the index of each type that MPI_MINLOC takes.
var pairs = map[int][2]int{
	abi.FloatInt: {abi.Float, abi.Int}, abi.DoubleInt: {abi.Double, abi.Int}, abi.LongInt: {abi.Long, abi.Int},
	abi.ShortInt: {abi.Short, abi.Int}, abi.LongDoubleInt: {abi.LongDouble, abi.Int}, abi.TwoInt: {abi.Int, abi.Int},
	abi.TwoInteger: {abi.Integer, abi.Integer}, abi.TwoReal: {abi.Real, abi.Real},
	abi.TwoDoublePrecision: {abi.DoublePrecision, abi.DoublePrecision},
}

// goTypes has the types that Go has too, so that a rank in Go can take part in a reduction.
var goTypes = map[abi.Family][]*datatype.Type{
	abi.FamilySigned:   {datatype.Of[int8](), datatype.Of[int16](), datatype.Of[int32](), datatype.Of[int64]()},
	abi.FamilyUnsigned: {datatype.Of[uint8](), datatype.Of[uint16](), datatype.Of[uint32](), datatype.Of[uint64]()},
	abi.FamilyReal:     {datatype.Of[float32](), datatype.Of[float64]()},
	abi.FamilyComplex:  {datatype.Of[complex64](), datatype.Of[complex128]()},
	abi.FamilyLogical:  {datatype.Of[bool]()},
	abi.FamilyBytes:    {bytesType},
}

func init() {
	for _, d := range abi.Datatypes {
		if d.Handle == abi.Char && runtime.GOARCH == "arm64" { // as C's char is
			d.Family = abi.FamilyUnsigned
		}
		layout, align := predefinedLayout(d.Handle, d.Family)
		t := newType(layout, nil, recipe{combiner: abi.CombinerNamed})
		t.handle, t.name, t.family, t.align = d.Handle, d.Name, d.Family, min(align, 8)
		t.base, t.committed, t.permanent = t, true, true
		t.element = &datatype.Type{ID: datatype.Byte, Size: t.Size, Name: d.Name}
		if t.Size != t.Extent() {
			t.align = 1 // see padded
		}
		for _, same := range goTypes[d.Family] {
			if same.Size == t.Size {
				t.element.ID, t.element.Kind = same.ID, same.Kind
			}
		}
		if d.Handle > 0 {
			types.define(d.Handle, t)
		} else if types.add(t) != d.Handle {
			panic("face: the table does not list " + d.Name + " in the order of its handle")
		}
	}
}

func predefinedLayout(handle int, family abi.Family) (_ *typemap.Type, align int) {
	size := handle >> 8 & 0xff
	switch {
	case handle == abi.Lb:
		return typemap.LowerBound, 1
	case handle == abi.Ub:
		return typemap.UpperBound, 1
	case family == abi.FamilyComplex:
		return typemap.Basic(size, size/2, uint32(handle)), size / 2
	case family != abi.FamilyPair:
		return typemap.Basic(size, size, uint32(handle)), size
	}
	value, _ := predefinedLayout(pairs[handle][0], abi.FamilyOpaque)
	index, _ := predefinedLayout(pairs[handle][1], abi.FamilyOpaque)
	align = max(value.Size, index.Size)
	var b typemap.Builder
	b.Block(0, 0, 1, value)
	b.Block(1, align, 1, index)
	return must(b.Struct()), align
}

// leafType returns the type of a leaf of a map.
func leafType(kind uint32) *dataType { return types.get(int(int32(kind))) }

// committedType returns a handle's type, which must be ready for communication.
func committedType(handle int) *dataType {
	t := types.get(handle)
	if !t.committed {
		raise(abi.ErrType, "the datatype has not been committed")
	}
	return t
}

func typeCommit(r ref) {
	t := types.get(r.get())
	if t.committed {
		return
	}
	t.committed = true
	// The front may reuse such a vector once it has been freed, and so hide a mistake from a check.
	if v := &t.recipe; v.combiner == abi.CombinerVector && !v.large && v.types[0].isBasic() && !t.marked.Load() && !process.checked {
		front.noteVector.call(address(t.handle), address(v.integers[0]), address(v.integers[1]), address(v.integers[2]), address(v.types[0].handle))
	}
}

func (t *dataType) isBasic() bool { return t.permanent && t.handle > 0 }

// mark notes that the program has made a type unlike others of its shape.
func (t *dataType) mark() {
	t.marked.Store(true)
	front.noteVector.call(address(t.handle))
}

func (t *dataType) setName(name string) {
	t.mark()
	t.object.setName(name)
}

func (t *dataType) setAttribute(key int, value address) { t.setAttributeIn(key, value, inC) }

func (t *dataType) setAttributeIn(key int, value address, language int) {
	t.mark()
	t.object.setAttributeIn(key, value, language)
}

func typeFree(r ref) {
	t := types.get(r.get())
	if t.permanent {
		raise(abi.ErrType, "a predefined datatype cannot be freed")
	}
	t.discardAttributes()
	types.release(r)
}

func typeSize(t *dataType, size ref)        { size.set(t.Size) }
func typeLB(t *dataType, bound ref)         { bound.set(t.LB) }
func typeUB(t *dataType, bound ref)         { bound.set(t.UB) }
func typeOldExtent(t *dataType, extent ref) { extent.set(t.Extent()) }

func typeExtent(t *dataType, lb, extent ref) {
	lb.set(t.LB)
	extent.set(t.Extent())
}

func typeTrueExtent(t *dataType, lb, extent ref) {
	lb.set(t.TrueLB)
	extent.set(t.TrueUB - t.TrueLB)
}

func typeValueIndex(value, index *dataType, out ref) {
	out.set(abi.DatatypeNull)
	for handle, pair := range pairs {
		if pair == [2]int{value.handle, index.handle} {
			out.set(handle)
		}
	}
}
