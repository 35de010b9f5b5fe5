package coll

import (
	"strconv"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/call"
)

const intBytes = strconv.IntSize / 8

// blocks returns the function that finds a member's block in a buffer of blocks
// with the given lengths.
func blocks(buf []byte, counts []int) func(member int) []byte {
	offsets := make([]int, len(counts)+1)
	for member, count := range counts {
		offsets[member+1] = offsets[member] + count
	}
	return func(member int) []byte { return buf[offsets[member]:offsets[member+1]] }
}

// receiveBlocks is blocks for what a v form receives, once the counts are known.
// It is nil on a rank that receives nothing.
func receiveBlocks(m *call.Message, c *call.Collective) (func(member int) []byte, error) {
	if c.Grow == nil {
		return nil, nil
	}
	total := 0
	for member, count := range c.RecvCounts {
		if total += count; count%c.Type.Size != 0 {
			return nil, m.Errorf(fault.ErrMismatch, "on %s, rank %d sent %d bytes, which is no whole number of %s", m.Group.Name, member, count, c.Type.Name)
		}
	}
	return blocks(c.Grow(total), c.RecvCounts), nil
}

// countOf is blocks for the counts themselves.
func countOf(counts []int) func(member int) []byte {
	return func(member int) []byte { return datatype.Bytes(counts[member : member+1]) }
}

// valueBuffer returns what a BcastValue of n bytes sends from or receives into.
func valueBuffer(c *call.Collective, n int) []byte {
	if c.Grow == nil {
		return c.Send
	}
	return c.Grow(n)
}

// A span is part of a buffer.
type span struct{ off, n int }

// of returns as much of the span as lies in buf.
func (s span) of(buf []byte) []byte {
	return buf[min(s.off, len(buf)):min(s.off+s.n, len(buf))]
}

// part returns a member's share of n bytes, in whole elements of the given size.
func part(n, size, member, members int) span {
	each := (n/size + members - 1) / members * size
	off := min(member*each, n)
	return span{off, min(each, n-off)}
}

// transfer is copy, except that data in place stays untouched.
func transfer(dst, src []byte) {
	if len(dst) != 0 && len(src) != 0 && &dst[0] != &src[0] {
		overlay.Copy(dst, src)
	}
}
