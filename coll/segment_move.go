package coll

import (
	"slices"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/call"
)

// These algorithms move data through the stations' buffers, a chunk in each step.
// A writer runs ahead of its readers, so that copying in and out overlap.

// A party is one member, or everyone.
type party int

const everyone party = -1

func (p party) has(member int) bool { return p == everyone || int(p) == member }

// listen hears the writers and has read copy from each but ourselves. Readers
// start at different writers, so that they do not queue for one cache.
func (x *run) listen(writers party, read func(member int)) {
	if writers != everyone {
		if int(writers) != x.rank && x.hear(int(writers)) {
			read(int(writers))
		}
		return
	}
	for member := x.rank + 1; ; member++ {
		if member == x.ranks {
			member = 0
		}
		if member == x.rank {
			x.team.board.horizon = x.team.board.step
			return
		}
		if !x.hear(member) {
			return
		}
		read(member)
	}
}

// expose gives every reader the same bytes from each writer: send, of at most
// longest bytes, goes to the reader's recv(writer), whose length is right.
func (x *run) expose(writers, readers party, send []byte, longest int, recv func(member int) []byte) {
	reads := readers.has(x.rank)
	for s := range x.spans(longest, x.team.board.chunk) {
		if !x.post(s.of(send)) || !reads {
			continue
		}
		if writers.has(x.rank) {
			transfer(s.of(recv(x.rank)), s.of(send))
		}
		x.listen(writers, func(member int) {
			dst := s.of(recv(member))
			overlay.Copy(dst, x.data(member, len(dst)))
		})
	}
}

// deal gives every member its own bytes from each writer: send(member), of at
// most longest bytes, goes to that member's recv(writer).
func (x *run) deal(writers party, send func(member int) []byte, longest int, recv func(member int) []byte) {
	writes := writers.has(x.rank)
	for s := range x.spans(longest, x.team.board.chunk/x.ranks) {
		if writes {
			x.postEach(s, send)
			transfer(s.of(recv(x.rank)), s.of(send(x.rank)))
		} else {
			x.post(nil)
		}
		x.listen(writers, func(member int) {
			overlay.Copy(s.of(recv(member)), call.BlockOf(x.data(member, x.ranks*s.n), s.n, x.rank))
		})
	}
}

// postEach posts a span of what we have for each of the others, side by side.
func (x *run) postEach(s span, send func(member int) []byte) bool {
	room, ok := x.claim(x.ranks * s.n)
	if ok {
		for member := range x.ranks {
			if member != x.rank {
				overlay.Copy(call.BlockOf(room, s.n, member), s.of(send(member)))
			}
		}
		x.publish()
	}
	return ok
}

func flatBcast(x *run) { x.broadcast(x.Recv) }

func flatBcastValue(x *run) {
	length := []int{len(x.Send)}
	if x.broadcast(datatype.Bytes(length)); x.err == nil {
		x.broadcast(valueBuffer(&x.Collective, length[0]))
	}
}

func (x *run) broadcast(buf []byte) {
	for chunk := x.team.board.chunk; x.err == nil; buf = buf[chunk:] {
		piece := buf[:min(len(buf), chunk)]
		if x.rank == x.Root {
			x.post(piece)
		} else if x.post(nil) && x.hear(x.Root) {
			overlay.Copy(piece, x.data(x.Root, len(piece)))
		}
		if len(buf) <= chunk {
			return
		}
	}
}

func flatGather(x *run)    { x.expose(everyone, party(x.Root), x.Send, x.Block, x.RecvBlock) }
func flatAllgather(x *run) { x.expose(everyone, everyone, x.Send, x.Block, x.RecvBlock) }
func flatAlltoall(x *run)  { x.deal(everyone, x.SendBlock, x.Block, x.RecvBlock) }

func flatScatter(x *run) {
	x.deal(party(x.Root), x.SendBlock, x.Block, func(int) []byte { return x.Recv })
}

// The v forms first tell everyone the longest block, which fixes the number of
// steps. If there would be many, messages serve better, and take one copy.
const mostSteps = 4

func flatGatherv(x *run)    { x.gatherv(party(x.Root), gathervData) }
func flatAllgatherv(x *run) { x.gatherv(everyone, allgathervData) }

func (x *run) gatherv(readers party, messages func(*schedule)) {
	counts := make([]int, x.ranks)
	x.expose(everyone, everyone, datatype.Bytes([]int{len(x.Send)}), intBytes, countOf(counts))
	copy(x.RecvCounts, counts)
	switch longest := slices.Max(counts); {
	case x.err != nil:
	case longest > mostSteps*x.team.board.chunk:
		x.schedule(messages)
	default:
		if recv, ok := x.receiveBlocks(); ok {
			x.expose(everyone, readers, x.Send, longest, recv)
		}
	}
}

func flatScatterv(x *run) {
	counts := make([]int, x.ranks)
	copy(counts, x.SendCounts)
	x.broadcast(datatype.Bytes(counts))
	x.RecvCounts[x.Root] = counts[x.rank]
	x.dealv(party(x.Root), slices.Max(counts), scattervData)
}

func flatAlltoallv(x *run) {
	type notice struct{ count, longest int }
	out, in := make([]notice, x.ranks), make([]notice, x.ranks)
	longest := slices.Max(x.SendCounts)
	for member, count := range x.SendCounts {
		out[member] = notice{count, longest}
	}
	x.deal(everyone, func(member int) []byte { return datatype.Bytes(out[member : member+1]) }, 2*intBytes,
		func(member int) []byte { return datatype.Bytes(in[member : member+1]) })
	for member, n := range in {
		x.RecvCounts[member], longest = n.count, max(longest, n.longest)
	}
	x.dealv(everyone, longest, alltoallvData)
}

func (x *run) dealv(writers party, longest int, messages func(*schedule)) {
	switch {
	case x.err != nil:
	case longest > mostSteps*x.team.board.chunk/x.ranks:
		x.schedule(messages)
	default:
		if recv, ok := x.receiveBlocks(); ok {
			x.deal(writers, blocks(x.Send, x.SendCounts), longest, recv)
		}
	}
}

func (x *run) receiveBlocks() (recv func(member int) []byte, ok bool) {
	recv, x.err = receiveBlocks(&x.message, &x.Collective)
	return recv, x.err == nil
}
