//go:build linux

package face

import (
	"slices"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
	"github.com/shmrun/shmrun/request"
)

// A graph is a topology that every rank knows whole.
type graph struct {
	ends  []int // where each rank's neighbours end in edges
	edges []int
}

func (*graph) kind() int { return abi.Graph }

func (t *graph) neighbors(c *comm) *core.Neighbors {
	peers := t.of(c.core.Rank())
	return &core.Neighbors{Sources: peers, Destinations: peers}
}

// of returns a rank's neighbours.
func (t *graph) of(rank int) []int {
	if ranksBelow(len(t.ends), "the topology", rank); rank == 0 {
		return t.edges[:t.ends[0]]
	}
	return t.edges[t.ends[rank-1]:t.ends[rank]]
}

func graphOf(c *comm) *graph { return topologyOf[*graph](c, "graph topology") }

// ranksBelow returns some ranks, each of which must be one of n.
func ranksBelow(n int, where string, ranks ...int) []int {
	for _, rank := range ranks {
		if rank < 0 || rank >= n {
			raise(abi.ErrRank, "rank %d in %s is not from 0 to %d", rank, where, n-1)
		}
	}
	return ranks
}

func graphCreate(c *comm, n int, ends, edges array, _ int, out ref) {
	t := &graph{ends: ends.first(n)}
	if n != 0 {
		if t.ends[0] < 0 || !slices.IsSorted(t.ends) {
			raise(abi.ErrArg, "index is negative or decreases")
		}
		t.edges = ranksBelow(n, edges.name, edges.first(t.ends[n-1])...)
	}
	c.arrange(n, t, out)
}

func graphMap(c *comm, n int, _, _ array, rank ref) {
	rank.set(c.place(nonNegative(abi.ErrArg, "nnodes", n)))
}

func graphDims(c *comm, nodes, edges ref) {
	nodes.set(len(graphOf(c).ends))
	edges.set(len(graphOf(c).edges))
}

func graphGet(c *comm, endRoom, edgeRoom int, ends, edges array) {
	ends.fill(endRoom, graphOf(c).ends)
	edges.fill(edgeRoom, graphOf(c).edges)
}

func graphCountNeighbors(c *comm, rank int, count ref) { count.set(len(graphOf(c).of(rank))) }

func graphNeighbors(c *comm, rank, room int, out array) { out.fill(room, graphOf(c).of(rank)) }

// A distGraph is a topology of which each rank knows its own edges.
type distGraph struct {
	core.Neighbors
	weighted              bool
	inWeights, outWeights []int
}

func (*distGraph) kind() int                         { return abi.DistGraph }
func (t *distGraph) neighbors(*comm) *core.Neighbors { return &t.Neighbors }

func distGraphOf(c *comm) *distGraph { return topologyOf[*distGraph](c, "distributed graph topology") }

// unweighted is the front's MPI_UNWEIGHTED.
const unweighted = 2

// weights returns the first n of some weights, which are all 1 if there are none.
func weights(a array, n int) []int {
	if a.at == unweighted {
		return slices.Repeat([]int{1}, n)
	}
	values := a.first(n)
	for _, weight := range values {
		nonNegative(abi.ErrArg, "a weight", weight)
	}
	return values
}

func (c *comm) ranksIn(a array, n int) []int { return ranksBelow(c.core.Size(), a.name, a.first(n)...) }

// neighborsIn is ranksIn for a list that may have MPI_PROC_NULL, as in MPICH.
func (c *comm) neighborsIn(a array, n int) []int {
	ranks := a.first(n)
	for i, rank := range ranks {
		if rank == abi.ProcNull {
			ranks[i] = request.ProcNull
		} else {
			ranksBelow(c.core.Size(), a.name, rank)
		}
	}
	return ranks
}

func distGraphCreateAdjacent(c *comm, in int, sources, inWeights array, outs int, destinations, outWeights array, _ *info, _ int, out ref) {
	c.mustBeInter(false)
	t := &distGraph{weighted: inWeights.at != unweighted, inWeights: weights(inWeights, in), outWeights: weights(outWeights, outs)}
	t.Neighbors = *must(c.core.Graph("MPI_Dist_graph_create_adjacent", c.neighborsIn(sources, in), c.neighborsIn(destinations, outs)))
	c.arrange(c.core.Size(), t, out)
}

// An edge is one as one of its ends sees it.
type edge struct {
	peer, weight int
	outgoing     bool
}

// distGraphCreate takes edges from any rank, and sends each to its two ends.
func distGraphCreate(c *comm, n int, sources, degrees, destinations, edgeWeights array, _ *info, _ int, out ref) {
	c.mustBeInter(false)
	var from []int
	for i, source := range c.ranksIn(sources, n) {
		from = append(from, slices.Repeat([]int{source}, nonNegative(abi.ErrArg, "a degree", degrees.ref(i).get()))...)
	}
	to, weight := c.ranksIn(destinations, len(from)), weights(edgeWeights, len(from))
	byRank := make([][]edge, c.core.Size())
	for i := range from {
		byRank[from[i]] = append(byRank[from[i]], edge{to[i], weight[i], true})
		byRank[to[i]] = append(byRank[to[i]], edge{from[i], weight[i], false})
	}
	t := &distGraph{weighted: edgeWeights.at != unweighted}
	for _, e := range c.distribute(byRank) {
		if e.outgoing {
			t.Destinations, t.outWeights = append(t.Destinations, e.peer), append(t.outWeights, e.weight)
		} else {
			t.Sources, t.inWeights = append(t.Sources, e.peer), append(t.inWeights, e.weight)
		}
	}
	c.arrange(c.core.Size(), t, out)
}

// distribute sends each rank its edges, and returns the caller's.
func (c *comm) distribute(byRank [][]edge) []edge {
	var ours []byte
	extra := &core.Extra{Grow: core.Growing(&ours)}
	for _, edges := range byRank {
		extra.SendCounts = append(extra.SendCounts, len(edges))
	}
	check(c.core.Do(&core.Collective{Name: "MPI_Dist_graph_create", Kind: call.Alltoallv, Send: datatype.BufferOf(slices.Concat(byRank...)), Extra: extra}))
	return datatype.Slice[edge](ours)
}

func distGraphCountNeighbors(c *comm, in, outs, weighted ref) {
	t := distGraphOf(c)
	in.set(len(t.Sources))
	outs.set(len(t.Destinations))
	weighted.setFlag(t.weighted)
}

func distGraphNeighbors(c *comm, inRoom int, sources, inWeights array, outRoom int, destinations, outWeights array) {
	t := distGraphOf(c)
	sources.fill(inRoom, ranksForC(t.Sources))
	destinations.fill(outRoom, ranksForC(t.Destinations))
	if t.weighted && inWeights.at != unweighted {
		inWeights.fill(inRoom, t.inWeights)
	}
	if t.weighted && outWeights.at != unweighted {
		outWeights.fill(outRoom, t.outWeights)
	}
}
