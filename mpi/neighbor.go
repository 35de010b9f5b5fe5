package mpi

import (
	"fmt"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/core"
)

// A Topology is a *Grid or a *Graph. It gives each rank the sources that it receives
// from and the destinations that it sends to. A grid's are both, for each dimension,
// the lower neighbour and then the upper. The block for a ProcNull is not sent, and
// the block from one is left alone.
//
// The calls on a topology are collectives of its communicator. A nil one is an ErrArgument.
type Topology interface {
	neighbors() (*core.Comm, *core.Neighbors)
}

func (g *Grid) neighbors() (*core.Comm, *core.Neighbors) {
	return g.core().Comm(), g.core().Neighbors()
}

// A Graph is the topology in which each rank lists its own neighbours.
type Graph struct {
	comm  *core.Comm
	peers *core.Neighbors
}

func (g *Graph) neighbors() (*core.Comm, *core.Neighbors) { return g.comm, g.peers }

// NewGraph returns the graph in which the caller receives from sources and sends to
// destinations. A rank may be listed more than once. It is collective, and fails on
// every rank unless both ends of each edge list it.
func NewGraph(c *Comm, sources, destinations []int) (*Graph, error) {
	peers, err := c.core().Graph("NewGraph", sources, destinations)
	if err != nil {
		return nil, err
	}
	return &Graph{c.core(), peers}, nil
}

// checkTopology refuses nil, which is what a failed NewGrid or NewGraph returns.
func checkTopology(name string, t Topology) error {
	if t == nil || t == (*Grid)(nil) || t == (*Graph)(nil) {
		return fmt.Errorf("mpi: %s: %w: the topology is nil", name, ErrArgument)
	}
	return nil
}

// nearby makes x a collective among the neighbours in a topology.
func nearby(t Topology, x *collective) (*core.Comm, *collective) {
	c, peers := t.neighbors()
	if x.Extra == nil {
		x.Extra = new(core.Extra)
	}
	x.Peers = peers
	return c, x
}

func doNearby(t Topology, x *collective) error {
	if err := checkTopology(x.Name, t); err != nil {
		return err
	}
	return (*core.Comm).Do(nearby(t, x))
}

func startNearby(t Topology, x *collective) Request {
	if err := checkTopology(x.Name, t); err != nil {
		return core.Stray(err)
	}
	return (*core.Comm).Start(nearby(t, x))
}

// NeighborAllgather sends send to each destination, and cuts recv into a block for
// each source.
func NeighborAllgather[T any](t Topology, send, recv []T) error {
	return doNearby(t, &collective{Name: "NeighborAllgather", Kind: call.Allgather, Send: buffer(send), Recv: buffer(recv)})
}

// IneighborAllgather starts a NeighborAllgather.
func IneighborAllgather[T any](t Topology, send, recv []T) Request {
	return startNearby(t, &collective{Name: "IneighborAllgather", Kind: call.Allgather, Send: buffer(send), Recv: buffer(recv)})
}

// NeighborAlltoall cuts send into a block for each destination, and recv into a block
// for each source.
func NeighborAlltoall[T any](t Topology, send, recv []T) error {
	return doNearby(t, &collective{Name: "NeighborAlltoall", Kind: call.Alltoall, Send: buffer(send), Recv: buffer(recv)})
}

// IneighborAlltoall starts a NeighborAlltoall.
func IneighborAlltoall[T any](t Topology, send, recv []T) Request {
	return startNearby(t, &collective{Name: "IneighborAlltoall", Kind: call.Alltoall, Send: buffer(send), Recv: buffer(recv)})
}

// NeighborAllgatherv is an Allgatherv among neighbours, with a count for each source.
func NeighborAllgatherv[T any](t Topology, send, recv []T) (got []T, counts []int, err error) {
	if err = doNearby(t, varying("NeighborAllgatherv", call.Allgatherv, send, nil, &recv, &counts, 0)); err != nil {
		return nil, nil, err
	}
	return recv, counts, nil
}

// IneighborAllgatherv starts a NeighborAllgatherv.
func IneighborAllgatherv[T any](t Topology, send []T, recv *[]T, counts *[]int) Request {
	return startNearby(t, varying("IneighborAllgatherv", call.Allgatherv, send, nil, recv, counts, 0))
}

// NeighborAlltoallv is an Alltoallv among neighbours, with one of sendCounts for each
// destination and one of counts for each source.
func NeighborAlltoallv[T any](t Topology, send []T, sendCounts []int, recv []T) (got []T, counts []int, err error) {
	if err = doNearby(t, varying("NeighborAlltoallv", call.Alltoallv, send, sendCounts, &recv, &counts, 0)); err != nil {
		return nil, nil, err
	}
	return recv, counts, nil
}

// IneighborAlltoallv starts a NeighborAlltoallv.
func IneighborAlltoallv[T any](t Topology, send []T, sendCounts []int, recv *[]T, counts *[]int) Request {
	return startNearby(t, varying("IneighborAlltoallv", call.Alltoallv, send, sendCounts, recv, counts, 0))
}

// Halo fills the ghost cells, corners included, of a row-major block. Along
// dimension d of the grid the block has dims[d] cells, of which width at each end
// are ghosts, and at least width are not. Ghosts beyond an edge that is not periodic
// are left alone. The grid has at most 8 dimensions. Halo is collective.
func Halo[T any](g *Grid, block []T, dims []int, width int) error {
	if err := checkTopology("Halo", g); err != nil {
		return err
	}
	return g.core().DoHalo("Halo", buffer(block), dims, width)
}

// Ihalo starts a Halo. Meanwhile the caller may read all cells but the ghosts, and
// write those that are further than width from any ghost.
func Ihalo[T any](g *Grid, block []T, dims []int, width int) Request {
	if err := checkTopology("Ihalo", g); err != nil {
		return core.Stray(err)
	}
	return g.core().Comm().Start(g.core().Halo("Ihalo", buffer(block), dims, width))
}
