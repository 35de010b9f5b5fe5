package core

import (
	"fmt"
	"maps"
	"slices"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/view"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

const (
	// maxHaloDims bounds the neighbours of a block, of which there are 3ⁿ-1.
	maxHaloDims = 8
	// keptHalos is how many shapes of block a grid remembers, as for the levels of a multigrid.
	keptHalos = 16
)

// A halo is the exchange that fills the ghosts of blocks of one shape. It has one message
// for each neighbour, with all the faces, edges and corners that go there. So it takes one round,
// where a dimension at a time would take one for each.
type halo struct {
	dims       []int
	width      int
	peers      Neighbors
	send, recv []*view.Shape
	spare      atomic.Pointer[plan] // that of the last blocking call, less its block
}

// DoHalo is Do of a Halo. It reuses the plan, since making one takes a tenth of a small halo's time.
func (g *Grid) DoHalo(name string, block Buffer, dims []int, width int) error {
	c := g.comm
	if c.fast == nil || c.freed.Load() || block.Type.Err != nil || g.checkHalo(block.Count, dims, width) != "" {
		return c.Do(g.Halo(name, block, dims, width))
	}
	h := g.haloOf(dims, width)
	p := h.spare.Swap(nil)
	if p == nil || p.Type != block.Type {
		if p = new(plan); p.fill(c, g.Halo(name, block, dims, width)) != nil {
			return c.Do(g.Halo(name, block, dims, width))
		}
	}
	for i := range h.send {
		p.Layout.Send[i], p.Layout.Recv[i] = h.send[i].Select(block), h.recv[i].Select(block)
	}
	err := c.coll.Do(c.ctx, name, &p.Collective)
	if err == nil {
		clear(p.Layout.Send)
		clear(p.Layout.Recv)
		h.spare.Store(p)
	}
	return err
}

// Halo describes the collective that fills the ghost cells of a block.
func (g *Grid) Halo(name string, block Buffer, dims []int, width int) *Collective {
	x := &Collective{Name: name, Kind: call.Alltoallv, Send: Buffer{Type: block.Type}, Extra: &Extra{Peers: &Neighbors{}}}
	if why := g.checkHalo(block.Count, dims, width); why != "" {
		x.Err = g.comm.Errorf(fault.ErrArgument, name, "%s", why)
	}
	if x.Err == nil && block.Type.Err == nil {
		h := g.haloOf(dims, width)
		x.Peers, x.SendBlocks, x.RecvBlocks = &h.peers, selectEach(block, h.send), selectEach(block, h.recv)
	}
	return x
}

// checkHalo says what is wrong with the arguments of Halo, if anything.
func (g *Grid) checkHalo(cells int, dims []int, width int) (why string) {
	switch {
	case len(dims) != len(g.dims):
		return fmt.Sprintf("dims has %d lengths, but the grid has %d dimensions", len(dims), len(g.dims))
	case len(dims) > maxHaloDims:
		return fmt.Sprintf("the grid has %d dimensions, and the limit is %d", len(dims), maxHaloDims)
	case width < 0:
		return fmt.Sprintf("width is %d", width)
	}
	rest := cells
	for d, length := range dims {
		if length < 1 || length/3 < width {
			return fmt.Sprintf("dims[%d] is %d, which does not hold ghosts of width %d on both sides and as many cells between them", d, length, width)
		}
		if rest%length != 0 {
			rest = 0
		}
		rest /= length
	}
	if rest != 1 {
		return fmt.Sprintf("block has %d elements, but dims is %v", cells, dims)
	}
	return ""
}

func (g *Grid) haloOf(dims []int, width int) *halo {
	g.kept.mu.Lock()
	defer g.kept.mu.Unlock()
	for _, h := range g.kept.halos {
		if h.width == width && slices.Equal(h.dims, dims) {
			return h
		}
	}
	h := g.newHalo(dims, width)
	g.kept.halos = append(g.kept.halos[max(len(g.kept.halos)-keptHalos+1, 0):], h)
	return h
}

// newHalo lists, for each direction, the cells that go that way and the ghosts that come from
// the opposite one. Every rank takes the directions in one order, so the parts of a message match.
func (g *Grid) newHalo(dims []int, width int) *halo {
	h, here := &halo{dims: slices.Clone(dims), width: width}, g.Coords(g.comm.Rank())
	h.peers.terms = g.terms(call.HaloTerms).And(width)
	ahead, behind := make([]int, len(dims)), make([]int, len(dims))
	sizes, sent, ghosts := make([]int, len(dims)), make([]int, len(dims)), make([]int, len(dims))
	sends, recvs := map[int][]view.Shape{}, map[int][]view.Shape{} // by neighbour
	var visit func(d int, moved bool)
	visit = func(d int, moved bool) {
		if d == len(dims) {
			if to := g.Rank(ahead...); moved && to != request.ProcNull {
				sends[to] = append(sends[to], view.Subarray(dims, sent, sizes))
			}
			if from := g.Rank(behind...); moved && from != request.ProcNull {
				recvs[from] = append(recvs[from], view.Subarray(dims, ghosts, sizes))
			}
			return
		}
		n := dims[d]
		for i, part := range [3][3]int{{width, width, n - width}, {n - 2*width, width, width}, {width, n - 2*width, 0}} {
			ahead[d], behind[d], sizes[d], sent[d], ghosts[d] = here[d]+i-1, here[d]-i+1, part[0], part[1], part[2]
			visit(d+1, moved || i != 1)
		}
	}
	visit(0, false)
	h.peers.Destinations = slices.Sorted(maps.Keys(sends))
	h.peers.Sources = h.peers.Destinations // a rank is its neighbour's neighbour
	for _, peer := range h.peers.Destinations {
		h.send, h.recv = append(h.send, new(view.Join(sends[peer]))), append(h.recv, new(view.Join(recvs[peer])))
	}
	return h
}
