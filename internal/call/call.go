package call

import (
	"context"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/request"
)

// A Class is what a Call does. The values are those of pml.Kind.
type Class uint8

// The classes.
const (
	ClassSend Class = iota + 1
	ClassRecv
	ClassProbe
	ClassCollective
	ClassNewComm
	ClassFreeComm
)

// A Call is any operation on its way down to the transport. Only point-to-point
// operations use more of the Message than its Name, Group, Ctx and Peer.
type Call struct {
	Message
	Class Class
	Half  bool            // the send or the receive of a blocking call that does both
	Given context.Context // to WithContext, even if it can never end; or nil

	// Collective is set for a collective operation.
	Collective *Collective
	// Run and Begin carry out, blocking or not, an operation that is built from
	// others: a collective, or the making or freeing of a communicator.
	Run   func() error
	Begin func() request.Request
}

// Buffers returns the bytes that the caller contributes and those that the operation
// fills. Either is nil if there are none, or their length is not yet known.
func (c *Call) Buffers() (send, recv []byte) {
	switch c.Class {
	case ClassSend:
		return c.Buf, nil
	case ClassRecv:
		return nil, c.Buf
	case ClassCollective:
		return c.Collective.Send, c.Collective.Recv
	}
	return nil, nil
}

// A Kind is one of the collective operations.
type Kind uint8

// The kinds, in the order of tuning.Collectives.
const (
	Barrier Kind = iota
	Bcast
	Reduce
	Allreduce
	ReduceScatter
	Scan
	Exscan
	Gather
	Gatherv
	Scatter
	Scatterv
	Allgather
	Allgatherv
	Alltoall
	Alltoallv
	BcastValue // a Bcast of root's Send, whose length only root knows
	Kinds
)

var kindNames = [Kinds]string{
	"Barrier", "Bcast", "Reduce", "Allreduce", "ReduceScatter", "Scan", "Exscan", "Gather", "Gatherv",
	"Scatter", "Scatterv", "Allgather", "Allgatherv", "Alltoall", "Alltoallv", "BcastValue",
}

func (k Kind) String() string {
	if k >= Kinds {
		return "an unknown collective"
	}
	return kindNames[k]
}

// Rooted reports whether the collective has a root.
func (k Kind) Rooted() bool {
	return uint64(1<<Bcast|1<<Reduce|1<<Gather|1<<Gatherv|1<<Scatter|1<<Scatterv|1<<BcastValue)>>k&1 != 0
}

// UserOp stands for any operation of the user's own.
const UserOp = kernel.Xor + 1

// A Collective is the arguments of one collective operation.
//
// Send and Recv either do not overlap or are in place: the same memory, or one
// of them the caller's own block of the other. A buffer that the caller's part
// does not use is nil.
type Collective struct {
	Kind Kind
	Type *datatype.Type
	Root int // 0 if the kind has none
	// Block is the length in bytes that every rank must agree on: that of the
	// whole buffer, or of one rank's block of it. It is 0 for the v forms.
	Block      int
	Send, Recv []byte // Bcast uses Recv

	Op      kernel.Op
	Combine kernel.Func

	// The v forms. SendCounts and RecvCounts are in bytes, one for each rank.
	// On a rank that receives, the operation fills in RecvCounts and puts the
	// data in what Grow returns for their sum.
	SendCounts, RecvCounts []int
	Grow                   func(bytes int) []byte
}

// BlockOf returns a member's block of a buffer that has one for each. It is
// empty if the buffer is.
func BlockOf(buf []byte, block, member int) []byte {
	return buf[min(member*block, len(buf)):min((member+1)*block, len(buf))]
}

// SendBlock returns a member's block of Send.
func (c *Collective) SendBlock(member int) []byte { return BlockOf(c.Send, c.Block, member) }

// RecvBlock returns a member's block of Recv.
func (c *Collective) RecvBlock(member int) []byte { return BlockOf(c.Recv, c.Block, member) }

// Set is *c = *from for a Collective that has just been written; see Message.Set.
func (c *Collective) Set(from *Collective) {
	c.Kind, c.Type, c.Root, c.Block, c.Send, c.Recv = from.Kind, from.Type, from.Root, from.Block, from.Send, from.Recv
	c.Op, c.Combine, c.Grow = from.Op, from.Combine, from.Grow
	c.SendCounts, c.RecvCounts = from.SendCounts, from.RecvCounts
}
