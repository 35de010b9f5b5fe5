//go:build linux

package face

import (
	"github.com/shmrun/shmrun/internal/base/typemap"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
)

// A recipe is the arguments that a datatype was made from, as MPI_Type_get_contents returns them.
type recipe struct {
	combiner                         int
	large                            bool // a large-count constructor made it
	integers, addresses, largeCounts []int
	types                            []*dataType
}

func newRecipe(combiner int, large bool, parts ...*dataType) *recipe {
	return &recipe{combiner: combiner, large: large, types: parts}
}

// ints adds arguments that are ints in either form of a constructor.
func (r *recipe) ints(values ...int) *recipe {
	r.integers = append(r.integers, values...)
	return r
}

// counts adds arguments that are ints, or else large counts.
func (r *recipe) counts(values ...int) *recipe {
	if !r.large {
		return r.ints(values...)
	}
	r.largeCounts = append(r.largeCounts, values...)
	return r
}

// bytes adds arguments that are addresses, or else large counts.
func (r *recipe) bytes(values ...int) *recipe {
	if r.large {
		return r.counts(values...)
	}
	r.addresses = append(r.addresses, values...)
	return r
}

// define gives the program the type that the recipe has led to from one other.
func (r *recipe) define(layout *typemap.Type, out ref) *dataType {
	return newType(layout, r.types[0].base, *r).register(out)
}

func (t *dataType) register(out ref) *dataType {
	t.handle = types.add(t)
	out.set(t.handle)
	return t
}

func (t *dataType) mustBeSmall() {
	if t.recipe.large {
		raise(abi.ErrType, "a large-count constructor made the datatype, so only the large-count call can describe it")
	}
}

func typeEnvelope(t *dataType, integers, addresses, parts, combiner ref) {
	t.mustBeSmall()
	typeLargeEnvelope(t, integers, addresses, parts, parts, combiner) // the second overwrites the first
}

func typeLargeEnvelope(t *dataType, integers, addresses, largeCounts, parts, combiner ref) {
	r := &t.recipe
	integers.set(len(r.integers))
	addresses.set(len(r.addresses))
	largeCounts.set(len(r.largeCounts))
	parts.set(len(r.types))
	combiner.set(r.combiner)
}

func typeContents(t *dataType, integerRoom, addressRoom, partRoom int, integers, addresses, parts array) {
	t.mustBeSmall()
	typeLargeContents(t, integerRoom, addressRoom, 0, partRoom, integers, addresses, array{}, parts)
}

func typeLargeContents(t *dataType, integerRoom, addressRoom, countRoom, partRoom int, integers, addresses, largeCounts, parts array) {
	r := &t.recipe
	switch {
	case r.combiner == abi.CombinerNamed:
		raise(abi.ErrType, "%s is predefined, and has no contents", t.name)
	case integerRoom < len(r.integers) || addressRoom < len(r.addresses) || countRoom < len(r.largeCounts) || partRoom < len(r.types):
		raise(abi.ErrArg, "an array is shorter than the datatype's envelope says")
	}
	integers.fill(integerRoom, r.integers)
	addresses.fill(addressRoom, r.addresses)
	largeCounts.fill(countRoom, r.largeCounts)
	for i, part := range r.types {
		if part.permanent {
			parts.ref(i).set(part.handle)
		} else { // the program may have freed its own handle, and will free this one
			newType(part.Type, part.base, part.recipe).register(parts.ref(i)).committed = part.committed
		}
	}
}
