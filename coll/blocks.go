package coll

import (
	"strconv"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/datatype"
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
func receiveBlocks(c *call.Collective) func(member int) []byte {
	if c.Grow == nil {
		return nil
	}
	total := 0
	for _, count := range c.RecvCounts {
		total += count
	}
	return blocks(c.Grow(total), c.RecvCounts)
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
