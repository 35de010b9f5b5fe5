package coll

import (
	"math/bits"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/internal/call"
)

// foldBytes is how much is combined at a time, so that partial results stay in
// the first-level cache.
const foldBytes = 8 << 10

// A folder combines one operand from each rank, in the fixed order.
type folder struct {
	operands [][]byte
	scratch  []byte // a partial result for each level of the tree
	combine  kernel.Func
	part     span
}

// fold sets dst, which may be one of them, to the combination of n operands.
func (f *folder) fold(c *call.Collective, dst []byte, n int, operand func(rank int) []byte) {
	switch {
	case len(dst) == 0 || n == 0:
		return
	case n == 1:
		transfer(dst, operand(0))
		return
	case n == 2:
		c.Combine(dst, operand(0), operand(1))
		return
	}
	f.operands, f.combine = f.operands[:0], c.Combine
	for rank := range n {
		f.operands = append(f.operands, operand(rank))
	}
	piece := len(dst)
	if piece > foldBytes {
		piece = max(foldBytes/c.Type.Size, 1) * c.Type.Size
	}
	if need := piece * (bits.Len(uint(n)) + 1); len(f.scratch) < need {
		f.scratch = datatype.Aligned(need)
	}
	for off := 0; off < len(dst); off += piece {
		f.part = span{off, min(piece, len(dst)-off)}
		f.into(f.part.of(dst), 0, n, 0)
	}
	clear(f.operands)
}

// into combines ranks [lo, hi), of which there are at least two. It may use the
// scratch space of the given level and those after it.
func (f *folder) into(dst []byte, lo, hi, level int) {
	mid := lo + 1<<(bits.Len(uint(hi-lo-1))-1)
	left := f.subtree(lo, mid, level)
	f.combine(dst, left, f.subtree(mid, hi, level+1))
}

func (f *folder) subtree(lo, hi, level int) []byte {
	if hi-lo == 1 {
		return f.part.of(f.operands[lo])
	}
	dst := call.BlockOf(f.scratch, f.part.n, level)
	f.into(dst, lo, hi, level)
	return dst
}
