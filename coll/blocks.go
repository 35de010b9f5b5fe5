package coll

import (
	"strconv"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/call"
)

const intBytes = strconv.IntSize / 8

// sendTo returns what a collective that only moves data, other than a v form, sends
// to a member.
func (o *operation) sendTo(member int) []byte {
	switch {
	case o.Kind == call.Bcast:
		return o.Recv
	case o.Kind.Has(call.SendBlocks):
		return o.SendBlock(member)
	}
	return o.Send
}

// recvFrom returns where such a collective puts what it receives from a member.
func (o *operation) recvFrom(member int) []byte {
	if o.Kind.Has(call.RecvBlocks) {
		return o.RecvBlock(member)
	}
	return o.Recv
}

// always returns the function that gives the same buffer for every member.
func always(buf []byte) func(int) []byte { return func(int) []byte { return buf } }

// blocks returns the function that finds a member's block in a buffer of blocks
// with the given lengths.
func blocks(buf []byte, counts []int) func(member int) []byte {
	offsets := make([]int, len(counts)+1)
	for member, count := range counts {
		offsets[member+1] = offsets[member] + count
	}
	return func(member int) []byte { return buf[offsets[member]:offsets[member+1]] }
}

// receiveBlocks allocates what a v form receives, once the counts are known, and returns
// the function that finds each member's block. That is nil on a rank that receives
// nothing.
func (o *operation) receiveBlocks() (func(member int) []byte, error) {
	if o.Grow == nil {
		return nil, nil
	}
	total := 0
	for member, count := range o.RecvCounts {
		if total += count; count%o.Type.Size != 0 {
			return nil, o.message.Errorf(fault.ErrMismatch, "on %s, rank %d sent %d bytes, which is no whole number of %s", o.message.Group.Name, member, count, o.Type.Name)
		}
	}
	return blocks(o.Grow(total), o.RecvCounts), nil
}

// countOf returns the function that gives the bytes of a member's count.
func countOf(counts []int) func(member int) []byte {
	return func(member int) []byte { return datatype.Bytes(counts[member : member+1]) }
}

// valueBuffer returns what a BcastValue of n bytes sends from or receives into.
func (o *operation) valueBuffer(n int) []byte {
	if o.Grow == nil {
		return o.Send
	}
	return o.Grow(n)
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
