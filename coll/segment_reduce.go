package coll

import (
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/call"
)

// foldSlots sets dst to the combination of the first n members' operands. Ours is own,
// and each other's is the given part of the size bytes that it published.
func (x *run) foldSlots(dst []byte, n int, own []byte, size int, part span) {
	x.comm.folder.fold(&x.Collective, dst, n, func(member int) []byte {
		if member == x.rank {
			return own
		}
		return part.of(x.data(member, size))
	})
}

// contributors returns how many ranks, counting from 0, contribute to our result.
func (x *run) contributors() int {
	switch {
	case x.Kind == call.Scan:
		return x.rank + 1
	case x.Kind == call.Exscan:
		return x.rank
	case x.Kind == call.Reduce && x.rank != x.Root:
		return 0
	}
	return x.ranks
}

// flatReduce has each rank that needs a result compute all of it. That takes one step
// for each chunk, and with two ranks it is also the least work.
func flatReduce(x *run) {
	if x.isPair() {
		x.put(x.Send)
		x.foldPair()
		return
	}
	for s := range x.spans(x.Block, x.elements(1)) {
		x.putOperand(s)
		x.foldOperands(s)
	}
}

var flatPhases = []phase{(*run).putOperand, (*run).foldOperands}

func (x *run) putOperand(s span) { x.put(s.of(x.Send)) }

func (x *run) foldOperands(s span) {
	if x.isPair() {
		x.foldPair()
	} else if n := x.contributors(); x.err == nil && x.waitBelow(n) {
		x.foldSlots(s.of(x.Recv), n, s.of(x.Send), s.n, span{0, s.n})
	}
}

func (x *run) isPair() bool {
	return x.Block != 0 && x.Block <= min(inlineBytes, x.comm.area.chunk) && x.contributors() == 2 && x.rank < 2
}

// foldPair is the fast path of foldOperands for two operands that each fit a slot, where
// the general loop would take as long as the data does to arrive. Other members may be
// in that loop, so the data must take exactly one step there too.
func (x *run) foldPair() {
	other := 1 - x.rank
	if !x.waitFor(other) {
		return
	}
	x.waitedBelow(2)
	left, right := x.Send, x.data(other, x.Block)
	if other == 0 {
		left, right = right, left
	}
	x.Combine(x.Recv, left, right)
}

// leaderAllreduce has rank 0 compute the result and publish it: 2n reads, not n².
func leaderAllreduce(x *run) {
	for s := range x.spans(x.Block, x.elements(1)) {
		own, result := s.of(x.Send), s.of(x.Recv)
		switch {
		case x.rank == 0 && x.barrier():
			x.foldSlots(result, x.ranks, own, s.n, span{0, s.n})
			x.put(result)
		case x.rank != 0 && x.put(own) && x.put(nil) && x.waitFor(0):
			overlay.Copy(result, x.data(0, s.n))
		}
	}
}

// splitReduce has each rank compute one part of every chunk, and publish that part.
func splitReduce(x *run) {
	for s := range x.spans(x.Block, x.elements(1)) {
		x.putParts(s)
		x.foldPart(s)
		x.gatherParts(s)
	}
}

var splitPhases = []phase{(*run).putParts, (*run).foldPart, (*run).gatherParts}

func (x *run) partOf(s span, member int) span { return part(s.n, x.Type.Size, member, x.ranks) }

func (x *run) putParts(s span) {
	if room, ok := x.reserve(s.n); ok {
		send, ours := s.of(x.Send), x.partOf(s, x.rank)
		overlay.Copy(room, send[:ours.off])
		overlay.Copy(room[ours.off+ours.n:], send[ours.off+ours.n:])
		x.publish()
	}
}

func (x *run) foldPart(s span) {
	ours := x.partOf(s, x.rank)
	x.waitAll()
	if room, ok := x.reserve(ours.n); ok {
		x.foldSlots(room, x.ranks, ours.of(s.of(x.Send)), s.n, ours)
		if x.publish(); x.contributors() != 0 {
			copy(ours.of(s.of(x.Recv)), room)
		}
	}
}

func (x *run) gatherParts(s span) {
	if x.err == nil && x.contributors() != 0 {
		x.readEach(allRanks, func(member int) {
			theirs := x.partOf(s, member)
			overlay.Copy(theirs.of(s.of(x.Recv)), x.data(member, theirs.n))
		})
	}
}

func flatReduceScatter(x *run) {
	for s := range x.spans(x.Block, max(x.elements(x.ranks), 1)) {
		if x.putEach(s, x.sendTo) && x.waitAll() {
			x.foldSlots(s.of(x.Recv), x.ranks, s.of(x.SendBlock(x.rank)), x.ranks*s.n, span{x.rank * s.n, s.n})
		}
	}
}
