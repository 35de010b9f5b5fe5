//go:build linux

package face

import (
	"slices"

	"github.com/shmrun/shmrun/internal/base/typemap"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
)

// built returns a map that could be built.
func built(layout *typemap.Type, err error) *typemap.Type {
	if err != nil {
		raise(abi.ErrArg, "%v", err)
	}
	return layout
}

func validCount(count int) int { return nonNegative(abi.ErrCount, "count", count) }

func typeContiguous(large bool, count int, old *dataType, out ref) {
	newRecipe(abi.CombinerContiguous, large, old).counts(count).define(built(typemap.Contiguous(validCount(count), old.Type)), out)
}

func typeVector(large bool, count, length, stride int, old *dataType, out ref) {
	newRecipe(abi.CombinerVector, large, old).counts(count, length, stride).
		define(built(typemap.Vector(validCount(count), length, stride, old.Extent(), old.Type)), out)
}

func typeHvector(large bool, count, length, stride int, old *dataType, out ref) {
	newRecipe(abi.CombinerHvector, large, old).counts(count, length).bytes(stride).
		define(built(typemap.Vector(validCount(count), length, stride, 1, old.Type)), out)
}

// indexed returns blocks of old that start at some multiples of a unit. If there is one
// length, they all have it.
func indexed(lengths, starts []int, unit int, old *dataType) *typemap.Type {
	var b typemap.Builder
	for i, start := range starts {
		b.Block(start, unit, lengths[min(i, len(lengths)-1)], old.Type)
	}
	return built(b.Type())
}

func typeIndexed(large bool, count int, blockLengths, displacements array, old *dataType, out ref) {
	lengths, starts := blockLengths.first(validCount(count)), displacements.first(count)
	newRecipe(abi.CombinerIndexed, large, old).counts(count).counts(lengths...).counts(starts...).
		define(indexed(lengths, starts, old.Extent(), old), out)
}

func typeHindexed(large bool, count int, blockLengths, displacements array, old *dataType, out ref) {
	lengths, starts := blockLengths.first(validCount(count)), displacements.first(count)
	newRecipe(abi.CombinerHindexed, large, old).counts(count).counts(lengths...).bytes(starts...).
		define(indexed(lengths, starts, 1, old), out)
}

func typeIndexedBlock(large bool, count, length int, displacements array, old *dataType, out ref) {
	starts := displacements.first(validCount(count))
	newRecipe(abi.CombinerIndexedBlock, large, old).counts(count, length).counts(starts...).
		define(indexed([]int{length}, starts, old.Extent(), old), out)
}

func typeHindexedBlock(large bool, count, length int, displacements array, old *dataType, out ref) {
	starts := displacements.first(validCount(count))
	newRecipe(abi.CombinerHindexedBlock, large, old).counts(count, length).bytes(starts...).
		define(indexed([]int{length}, starts, 1, old), out)
}

func typeStruct(large bool, count int, blockLengths, displacements, handles array, out ref) {
	lengths, starts := blockLengths.first(validCount(count)), displacements.first(count)
	r := newRecipe(abi.CombinerStruct, large).counts(count).counts(lengths...).bytes(starts...)
	var b typemap.Builder
	var base *dataType
	empty := true
	for i, handle := range handles.first(count) {
		part := types.get(handle)
		r.types = append(r.types, part)
		b.Block(starts[i], 1, lengths[i], part.Type)
		if hasData := lengths[i] != 0 && part.Size != 0; empty {
			base, empty = part.base, !hasData
		} else if hasData && part.base != base {
			base = nil
		}
	}
	newType(built(b.Struct()), base, *r).register(out)
}

func typeResized(large bool, old *dataType, lb, extent int, out ref) {
	newRecipe(abi.CombinerResized, large, old).bytes(lb, extent).define(built(typemap.Resized(old.Type, lb, extent)), out)
}

func typeDup(old *dataType, out ref) {
	out.set(abi.DatatypeNull)
	attributes := old.copyAttributes()
	dup := newRecipe(abi.CombinerDup, false, old).define(old.Type, out)
	dup.committed = old.committed
	for _, a := range attributes {
		dup.store(a)
	}
}

// arrayPart returns a part of an array whose dimensions are listed in C's order or in Fortran's.
func arrayPart(dims []typemap.Selection, order int, old *dataType) *typemap.Type {
	switch {
	case len(dims) == 0:
		raise(abi.ErrDims, "ndims is 0")
	case order == abi.OrderC:
		slices.Reverse(dims)
	case order != abi.OrderFortran:
		raise(abi.ErrArg, "order is %d", order)
	}
	return built(typemap.Array(dims, old.Type))
}

func typeSubarray(large bool, n int, sizeArray, lengthArray, startArray array, order int, old *dataType, out ref) {
	sizes, lengths, starts := sizeArray.first(nonNegative(abi.ErrDims, "ndims", n)), lengthArray.first(n), startArray.first(n)
	dims := make([]typemap.Selection, n)
	for d := range dims {
		if dims[d] = (typemap.Selection{Size: sizes[d], Start: starts[d], Length: lengths[d]}); starts[d] > sizes[d]-lengths[d] {
			raise(abi.ErrArg, "in dimension %d, %d elements from %d on do not fit in %d", d, lengths[d], starts[d], sizes[d])
		}
	}
	newRecipe(abi.CombinerSubarray, large, old).ints(n).counts(sizes...).counts(lengths...).counts(starts...).ints(order).
		define(arrayPart(dims, order, old), out)
}

func typeDarray(large bool, ranks, rank, n int, sizeArray, howArray, argArray, gridArray array, order int, old *dataType, out ref) {
	sizes, hows := sizeArray.first(nonNegative(abi.ErrDims, "ndims", n)), howArray.first(n)
	args, grid := argArray.first(n), gridArray.first(n)
	dims, rest, left := make([]typemap.Selection, n), ranksBelow(ranks, "the grid", rank)[0], ranks
	for d, length := range slices.Backward(grid) {
		if length < 1 || left%length != 0 || d == 0 && left != length {
			raise(abi.ErrArg, "no grid of %d ranks has the lengths %v", ranks, grid)
		}
		dims[d] = distribution(sizes[d], hows[d], args[d], length, rest%length)
		rest, left = rest/length, left/length
	}
	newRecipe(abi.CombinerDarray, large, old).ints(ranks, rank, n).counts(sizes...).ints(hows...).ints(args...).ints(grid...).ints(order).
		define(arrayPart(dims, order, old), out)
}

// distribution returns the share of one of some parts in a dimension of a distributed array.
func distribution(size, how, block, parts, part int) typemap.Selection {
	switch standard := block == abi.DistributeDfltDarg; {
	case how == abi.DistributeNone, how == abi.DistributeBlock && standard:
		block = max((size+parts-1)/parts, 1)
	case how == abi.DistributeCyclic && standard:
		block = 1
	case how != abi.DistributeBlock && how != abi.DistributeCyclic, block < 1, how == abi.DistributeBlock && block*parts < size:
		raise(abi.ErrArg, "distribution %d with blocks of %d cannot divide %d elements among %d ranks", how, block, size, parts)
	}
	return typemap.Selection{Size: size, Start: part * block, Length: block, Step: parts * block}
}
