package core

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/shmrun/shmrun/internal/base/fault"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// A sparse collective is one in which each rank lists whom it exchanges blocks with: its
// neighbours, or the other group of an intercommunicator. This file plans those.

// Neighbors are the peers of a sparse collective, in the order of its blocks. A peer may be
// listed twice, or be ProcNull.
type Neighbors struct {
	Sources, Destinations []int
	// paired marks a grid's. What a rank sends to its lower neighbour arrives from that one's
	// upper, even where the lower and the upper are the same rank.
	paired bool
	terms  call.Terms // what all the ranks' lists derive from
	// arrive, if not nil, stands for sources that are not known; see SparseExchange.
	arrive func(source int, data []byte)
}

// place returns the index of the source that the i'th receive is for. It is its own inverse.
func (n *Neighbors) place(i int) int {
	if n.paired {
		return i ^ 1
	}
	return i
}

// allNeighbors returns the Neighbors that are all of the communicator's peers.
func (c *Comm) allNeighbors() *Neighbors {
	if c.allPeers.Load() == nil {
		peers := upTo(c.group.Size())
		c.allPeers.Store(&Neighbors{Sources: peers, Destinations: peers})
	}
	return c.allPeers.Load()
}

func (c *Comm) isSparse(x *Collective) bool { return c.both != nil || x.Extra != nil && x.Peers != nil }

func (p *plan) sparse(given *Collective) {
	x := *given
	if x.Extra == nil {
		x.Extra = new(Extra)
	}
	if x.Send.Type == nil || x.Kind == call.Bcast {
		x.Send = x.Recv
	}
	x.Recv.Type = cmp.Or(x.Recv.Type, x.Send.Type)
	c, peers := p.comm, p.peersOf(&x)
	// C programs rely on MPICH to let a short message through.
	p.Root, p.Layout = request.Undefined, &call.Layout{Sparse: true, Exact: !c.rank.foreign, Terms: peers.terms}
	p.Layout.Destinations, p.Layout.Sources = c.inUnion(peers.Destinations), c.inUnion(peers.Sources)
	if x.Kind.Reduces() && x.Root != request.ProcNull {
		p.operation(&x)
	}
	if !x.Kind.Rooted() {
		p.Layout.Terms = peers.terms.And(int(p.Op))
	} else if p.err == nil {
		p.compareRoots(x.Root)
	}
	if len(peers.Destinations) != 0 {
		p.sendToPeers(&x, len(peers.Destinations), len(peers.Sources) != 0)
	}
	switch {
	case peers.arrive != nil:
		p.Grow, p.Layout.Arrive, p.Layout.Anyone = x.Grow, peers.arrive, true
	case x.Root == request.ProcNull && x.Kind.Rooted():
		if x.Deliver = nil; x.Kind == call.Scatterv && x.Grow != nil {
			x.Grow(0)
		}
	case x.grows(len(peers.Sources)):
		p.collect(&x, peers)
		return
	case len(peers.Sources) != 0:
		p.recvFromPeers(&x, peers)
	}
	if deliver := x.Deliver; deliver != nil {
		p.deliver = func() error { return deliver(nil) }
	}
}

// grows reports whether x is to return a result of a length that it does not know. That is empty
// if there are no sources, except that a rank which only sends to a root has no result at all.
func (x *Collective) grows(sources int) bool {
	unknown := x.RecvBlocks == nil && (x.Kind.Has(call.Varying) || x.Kind == call.BcastValue)
	return unknown && (sources != 0 || x.Grow != nil && !x.Kind.Has(call.ToRoot))
}

// peersOf returns whom the caller exchanges blocks with.
func (p *plan) peersOf(x *Collective) *Neighbors {
	c := p.comm
	switch {
	case x.Peers != nil:
		return x.Peers
	case x.Kind == call.Scan || x.Kind == call.Exscan:
		p.refuse("%s is an intercommunicator", c.group.Name)
		return &Neighbors{}
	case !x.Kind.Rooted():
		return c.allNeighbors()
	}
	var peers []int
	switch p.peer = x.Root; {
	case x.Root == Root:
		peers = upTo(c.group.Size())
	case x.Root >= 0 && x.Root < c.group.Size():
		peers = []int{x.Root}
	case x.Root != request.ProcNull:
		p.refuse("root %d is not Root, ProcNull or a rank from 0 to %d", x.Root, c.group.Size()-1)
	}
	if (x.Root == Root) == x.Kind.Has(call.FromRoot) {
		return &Neighbors{Destinations: peers}
	}
	return &Neighbors{Sources: peers}
}

// compareRoots has the ranks of an intercommunicator agree on the root. All know which group
// it is in, but its own group cannot name it. So the first rank of the other tells everyone.
func (p *plan) compareRoots(root int) {
	c, name, namers := p.comm, p.name, p.comm.local
	if root < 0 {
		namers = c.group
	}
	witness := c.both.group.RankOf(namers.WorldRank(0))
	p.Layout.Terms = p.Layout.Terms.And(witness)
	p.Layout.Roots = &call.Roots{Witness: witness, Named: root, Check: func(named int) error {
		if root == named || root < 0 && (root == Root) == (named == c.Rank()) {
			return nil
		}
		passed := cmp.Or(map[int]string{Root: "Root", request.ProcNull: "ProcNull"}[root], strconv.Itoa(root))
		return c.Errorf(fault.ErrMismatch, name, "on %s, world rank %d names root %d, but rank %d passes %s", c.group.Name, namers.WorldRank(0), named, c.Rank(), passed)
	}}
}

// sendToPeers lists the blocks for n destinations.
func (p *plan) sendToPeers(x *Collective, n int, receives bool) {
	send := x.Send
	if !isMapped(send) {
		if receives && !isMapped(x.Recv) && datatype.Overlap(send.Bytes(), x.Recv.Bytes()) {
			send = packedCopy(send)
		}
		p.Send = send.Bytes()
	}
	switch l := p.Layout; {
	case x.SendBlocks != nil:
		l.Send = x.SendBlocks
	case x.Kind.Has(call.SendBlocks) && x.Kind.Has(call.Varying):
		if p.divide(send.Count, x.SendCounts, n); p.err == nil {
			rest := send.Bytes()
			for _, bytes := range p.SendCounts {
				l.Send, rest = append(l.Send, send.Type.Over(rest[:bytes])), rest[bytes:]
			}
		}
	default:
		l.Send = p.blocksOf("send", send, n, x.Kind.Has(call.SendBlocks))
	}
}

// recvFromPeers lists the blocks for the sources.
func (p *plan) recvFromPeers(x *Collective, peers *Neighbors) {
	if !isMapped(x.Recv) {
		p.Recv = x.Recv.Bytes()
	}
	l := p.Layout
	if l.Recv = x.RecvBlocks; l.Recv == nil && !x.Kind.Reduces() {
		l.Recv = p.blocksOf("recv", x.Recv, len(l.Sources), x.Kind.Has(call.RecvBlocks))
	}
	if peers.paired {
		l.Sources, l.Recv = swapPairs(l.Sources), swapPairs(l.Recv)
	}
}

func swapPairs[T int | Buffer](list []T) []T {
	list = slices.Clone(list)
	for i := 0; i < len(list); i += 2 {
		list[i], list[i+1] = list[i+1], list[i]
	}
	return list
}

func (p *plan) blocksOf(which string, b Buffer, n int, divided bool) []Buffer {
	if divided && b.Count%n != 0 {
		p.refuse("%s has %d elements, which %d peers cannot divide", which, b.Count, n)
	}
	return blocksOf(b, n, divided)
}

// collect is for a v form that does not know how much its sources will send. It takes each
// block as it comes, and at the end puts them side by side.
func (p *plan) collect(x *Collective, peers *Neighbors) {
	if x.Grow == nil {
		p.refuse("the pointer for the result is nil")
	}
	if peers.paired {
		p.Layout.Sources = swapPairs(p.Layout.Sources)
	}
	grow, deliver, size, memory, blocks := x.Grow, x.Deliver, p.Type.Size, new(scratchList), make([][]byte, len(peers.Sources))
	p.room, p.Grow, p.Layout.Arrive = x.Recv.Bytes(), memory.borrow, func(i int, data []byte) { blocks[peers.place(i)] = data }
	p.deliver = func() error {
		defer memory.release()
		counts, total := make([]int, len(blocks)), 0
		for i, b := range blocks {
			counts[i], total = len(b)/size, total+len(b)
		}
		rest := grow(total)
		for _, b := range blocks {
			rest = rest[copy(rest, b):]
		}
		if deliver == nil {
			return nil
		}
		return deliver(counts)
	}
}
