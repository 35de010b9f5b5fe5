package coll

import (
	"slices"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/call"
)

// These algorithms move data through the area's buffers, one chunk in each step. A
// writer runs ahead of its readers, so that copying in and copying out overlap.

// readEach waits for each writer other than ourselves, and calls read for it. Readers
// start at different writers, so that they do not all contend for one core's cache.
func (x *run) readEach(writers rankSet, read func(member int)) {
	if writers != allRanks {
		if int(writers) != x.rank && x.waitFor(int(writers)) {
			read(int(writers))
		}
		return
	}
	if x.resumes && !x.waitAll() { // so that nothing is read twice
		return
	}
	for member := x.rank + 1; ; member++ {
		if member == x.ranks {
			member = 0
		}
		if member == x.rank {
			x.comm.area.noteAllPublished(x.Block)
			return
		}
		if !x.waitFor(member) {
			return
		}
		read(member)
	}
}

// gatherChunks gives every reader the same bytes from each member. send, of at most
// longest bytes, goes to the reader's recv(member), which must have the same length.
func (x *run) gatherChunks(readers rankSet, send block, longest int, recv func(member int) block) {
	reads := readers.has(x.rank)
	for s := range x.spans(longest, x.comm.area.chunk) {
		if !x.putSpan(send, s) || !reads {
			continue
		}
		recv(x.rank).fill(s, send)
		x.readEach(allRanks, func(member int) {
			dst := recv(member)
			dst.store(s, x.data(member, len(s.of(dst.bytes))))
		})
	}
}

// scatterChunks gives every member its own bytes from each writer. send(member), of at
// most longest bytes, goes to that member's recv(writer).
func (x *run) scatterChunks(writers rankSet, send func(member int) block, longest int, recv func(member int) block) {
	writes := writers.has(x.rank)
	for s := range x.spans(longest, x.comm.area.chunk/x.ranks) {
		if writes {
			x.putEach(s, send)
			recv(x.rank).fill(s, send(x.rank))
		} else {
			x.put(nil)
		}
		x.readEach(writers, func(member int) {
			recv(member).store(s, call.BlockOf(x.data(member, x.ranks*s.n), s.n, x.rank))
		})
	}
}

// putSpan is put for a span of a block.
func (x *run) putSpan(b block, s span) bool {
	if b.mapped == nil {
		return x.put(s.of(b.bytes))
	}
	room, ok := x.reserve(len(s.of(b.bytes)))
	if ok {
		b.load(room, s)
		x.publish()
	}
	return ok
}

// putEach publishes a step that holds, side by side, one span of our block for each
// other member.
func (x *run) putEach(s span, send func(member int) block) bool {
	room, ok := x.reserve(x.ranks * s.n)
	if ok {
		for member := range x.ranks {
			if member != x.rank {
				send(member).load(call.BlockOf(room, s.n, member), s)
			}
		}
		x.publish()
	}
	return ok
}

// isOneStep reports whether the blocks are contiguous and each fits a step. The general loops would
// add a fifth to the time of such a call.
func (x *run) isOneStep() bool { return x.Layout == nil && x.Block <= x.comm.area.chunk }

func flatBcast(x *run) {
	switch {
	case !x.isOneStep():
		x.broadcast(x.recvFrom(x.Root))
	case x.rank == x.Root:
		x.put(x.Recv)
	case x.put(nil) && x.waitFor(x.Root):
		overlay.Copy(x.Recv, x.data(x.Root, x.Block))
	}
}

func flatBcastValue(x *run) {
	length := []int{len(x.Send)}
	if x.broadcast(block{bytes: datatype.Bytes(length)}); x.err == nil {
		x.broadcast(block{bytes: x.valueBuffer(length[0])})
	}
}

func (x *run) broadcast(b block) {
	for s := range x.spans(len(b.bytes), x.comm.area.chunk) {
		if x.rank == x.Root {
			x.putSpan(b, s)
		} else if x.put(nil) && x.waitFor(x.Root) {
			b.store(s, x.data(x.Root, s.n))
		}
	}
}

func flatGather(x *run)   { x.gatherChunks(rankSet(x.Root), x.sendTo(x.rank), x.Block, x.recvFrom) }
func flatAlltoall(x *run) { x.scatterChunks(allRanks, x.sendTo, x.Block, x.recvFrom) }
func flatScatter(x *run)  { x.scatterChunks(rankSet(x.Root), x.sendTo, x.Block, x.recvFrom) }

func flatAllgather(x *run) {
	if !x.isOneStep() {
		x.gatherChunks(allRanks, x.sendTo(x.rank), x.Block, x.recvFrom)
	} else if x.put(x.Send) {
		transfer(x.RecvBlock(x.rank), x.Send)
		x.readEach(allRanks, func(member int) { overlay.Copy(x.RecvBlock(member), x.data(member, x.Block)) })
	}
}

// The v forms first tell every member the length of the longest block, which fixes the
// number of steps. Beyond mostSteps they use messages, which take only one copy.
const mostSteps = 4

// flatGatherv is Gatherv and Allgatherv.
func flatGatherv(x *run) {
	counts := make([]int, x.ranks)
	x.gatherChunks(allRanks, block{bytes: datatype.Bytes([]int{len(x.Send)})}, intBytes, elementOf(counts))
	copy(x.RecvCounts, counts)
	longest := slices.Max(counts)
	if recv, ok := x.prepareVarying(longest, 1); ok {
		x.gatherChunks(x.flow().readers, x.sendTo(x.rank), longest, recv)
	}
}

func flatScatterv(x *run) {
	counts := make([]int, x.ranks)
	copy(counts, x.SendCounts)
	x.broadcast(block{bytes: datatype.Bytes(counts)})
	x.RecvCounts[x.Root] = counts[x.rank]
	x.scatterv(slices.Max(counts))
}

// A notice tells a member how long its block of an Alltoallv is, and the sender's longest.
type notice struct{ count, longest int }

func flatAlltoallv(x *run) {
	out, in := make([]notice, x.ranks), make([]notice, x.ranks)
	longest := slices.Max(x.SendCounts)
	for member, count := range x.SendCounts {
		out[member] = notice{count, longest}
	}
	x.scatterChunks(allRanks, elementOf(out), 2*intBytes, elementOf(in))
	for member, n := range in {
		x.RecvCounts[member], longest = n.count, max(longest, n.longest)
	}
	x.scatterv(longest)
}

func (x *run) scatterv(longest int) {
	if recv, ok := x.prepareVarying(longest, x.ranks); ok {
		x.scatterChunks(x.flow().writers, x.sendBlocks(), longest, recv)
	}
}

// prepareVarying returns where a v form receives, if its data is to go through buffers
// that each hold the given number of blocks. If that would take too many steps, it
// moves the data as messages instead and reports false, as it does after a failure.
func (x *run) prepareVarying(longest, perBuffer int) (recv func(member int) block, ok bool) {
	switch {
	case x.err != nil:
	case longest > mostSteps*x.comm.area.chunk/perBuffer:
		x.schedule(exchangeVarying)
	default:
		recv, x.err = x.receiveBlocks()
		ok = x.err == nil
	}
	return recv, ok
}
