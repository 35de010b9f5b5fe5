package colltest

import "github.com/shmrun/shmrun/internal/call"

// A reference says what each rank of a case gives and gets.
type reference[T comparable] struct {
	Case
	algebra[T]
	ranks int
}

func (k Case) hash(rank, index int) uint64 {
	h := (k.Seed<<40 + uint64(rank)<<28 + uint64(index) + 1) * 0xd1342543de82ef95
	return (h ^ h>>32) * 0xd1342543de82ef95
}

// count returns how many elements one rank has for another.
func (r reference[T]) count(from, to int) int {
	switch r.Kind {
	case call.Barrier:
		return 0
	case call.Gatherv, call.Allgatherv:
		to = 0
	case call.Scatterv, call.Alltoallv:
	default:
		return r.Count
	}
	// Each length comes up within any four neighbours.
	return [...]int{r.Count, 0, r.Count / 3, min(r.Count, 1)}[(uint64(from+to)+r.Seed)%4]
}

// divided reports whether a sender has a separate block for each rank.
func (k Case) divided() bool {
	switch k.Kind {
	case call.ReduceScatter, call.Scatter, call.Scatterv, call.Alltoall, call.Alltoallv:
		return true
	}
	return false
}

// element returns the i'th element that one rank has for another.
func (r reference[T]) element(from, to, i int) T {
	if r.divided() {
		i += to * r.Count
	}
	return r.value(r.hash(from, i))
}

func (r reference[T]) appendBlock(buf []T, from, to int) []T {
	for i := range r.count(from, to) {
		buf = append(buf, r.element(from, to, i))
	}
	return buf
}

// gives returns what a rank sends, and the lengths of its blocks.
func (r reference[T]) gives(rank int) (data []T, counts []int) {
	switch r.Kind {
	case call.Bcast, call.BcastValue, call.Scatter, call.Scatterv:
		if rank != r.Root {
			return nil, nil
		}
	}
	if !r.divided() {
		return r.appendBlock(nil, rank, 0), nil
	}
	for to := range r.ranks {
		data, counts = r.appendBlock(data, rank, to), append(counts, r.count(rank, to))
	}
	return data, counts
}

// receives reports whether a rank gets a result.
func (k Case) receives(rank int) bool {
	switch k.Kind {
	case call.Reduce, call.Gather, call.Gatherv:
		return rank == k.Root
	case call.Exscan:
		return rank != 0
	}
	return true
}

// gets returns a rank's result, and the lengths of its blocks if it has several.
func (r reference[T]) gets(rank int) (data []T, counts []int) {
	if !r.receives(rank) {
		return nil, nil
	}
	contributors := r.ranks
	switch r.Kind {
	case call.Bcast, call.BcastValue, call.Scatter, call.Scatterv:
		return r.appendBlock(nil, r.Root, rank), nil
	case call.Reduce, call.Allreduce, call.ReduceScatter:
	case call.Scan:
		contributors = rank + 1
	case call.Exscan:
		contributors = rank
	default:
		for from := range r.ranks {
			data, counts = r.appendBlock(data, from, rank), append(counts, r.count(from, rank))
		}
		return data, counts
	}
	data, operands := make([]T, r.Count), make([]T, contributors)
	for i := range data {
		for from := range operands {
			operands[from] = r.element(from, rank, i)
		}
		// Combining neighbours, level by level, is the promised tree.
		for gap := 1; gap < contributors; gap *= 2 {
			for left := 0; left+gap < contributors; left += 2 * gap {
				operands[left] = r.combine(operands[left], operands[left+gap])
			}
		}
		data[i] = operands[0]
	}
	return data, nil
}
