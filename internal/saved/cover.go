package saved

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
)

// Print returns a number such that the prints of an array's parts add up to that of the whole,
// modulo 2^64, if they have each element once. Otherwise the chance of that is 2^-64.
//
// Each piece adds a hash of where it ends and takes away one of where it starts. So two that
// adjoin give the print of their union, and ranks can check a decomposition with one sum
// in place of gathering it.
func (p *Part) Print() (sum uint64) {
	for _, r := range p.runs {
		for piece := range r.pieces {
			sum += scramble(piece.end()) - scramble(piece.Offset)
		}
	}
	return sum
}

// WholePrint returns the print of the array that p is a part of.
func (p *Part) WholePrint() uint64 {
	volume, _ := Volume(p.Dims) // NewPart has checked it
	return scramble(volume) - scramble(0)
}

func scramble(index int) uint64 {
	h := uint64(index)
	for range 3 {
		h = (h ^ h>>29) * 0x9e3779b97f4a7c15
	}
	return h ^ h>>32
}

// FindFlaw returns an error that names an element which is not in exactly one part, and the ranks
// concerned. It is given each rank's encoded part of an array whose prints do not add up.
func FindFlaw(encoded [][]byte) error {
	var dims []int
	var volume int
	parts := make([][]run, len(encoded))
	for rank, b := range encoded {
		s := readSelection(bytes.NewReader(b))
		p := Part{Dims: s.dims, runs: slices.Collect(s.runs)}
		var err error
		if parts[rank], err = p.sorted(); err != nil {
			return fmt.Errorf("on rank %d, %w", rank, err)
		}
		dims, volume = s.dims, s.volume
	}
	covered, holder := 0, -1
	for rank, piece := range merged(parts) {
		if piece.Offset < covered {
			return fmt.Errorf("the parts of ranks %d and %d overlap, at element %v", min(holder, rank), max(holder, rank), coordinates(dims, piece.Offset))
		}
		if piece.Offset > covered {
			return gap(dims, covered, piece.Offset, holder, rank)
		}
		covered, holder = piece.end(), rank
	}
	return gap(dims, covered, volume, holder, -1)
}

func gap(dims []int, start, end, before, after int) error {
	var beside string
	if before >= 0 {
		beside = fmt.Sprintf(", after rank %d's", before)
	}
	if after >= 0 {
		beside += fmt.Sprintf(", before rank %d's", after)
	}
	return fmt.Errorf("the parts leave a gap: no rank has elements %v to %v%s", coordinates(dims, start), coordinates(dims, end-1), beside)
}

// merged yields the pieces of sorted parts in the order of their starts, each with its rank. It uses up the parts.
func merged(parts [][]run) iter.Seq2[int, run] {
	return func(yield func(int, run) bool) {
		for {
			next := -1
			for rank, runs := range parts {
				if len(runs) != 0 && (next < 0 || runs[0].Offset < parts[next][0].Offset) {
					next = rank
				}
			}
			if next < 0 {
				return
			}
			r := &parts[next][0]
			piece := *r
			piece.Count = 1
			if r.Offset, r.Count = r.Offset+r.Stride, r.Count-1; r.Count == 0 {
				parts[next] = parts[next][1:]
			}
			if !yield(next, piece) {
				return
			}
		}
	}
}
