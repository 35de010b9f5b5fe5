//go:build linux

package face

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
	"github.com/shmrun/shmrun/request"
)

// Each collective has one function, which describes it to the core. Then run, start or persist
// makes it one of its three forms. The last two also get its operation, or nil.

func (c *comm) run(name string, x *core.Collective) {
	x.Name = name
	check(c.core.Do(x))
}

func (c *comm) start(name string, x *core.Collective, o *op, out ref) {
	x.Name = name
	r := newOperation(c, c.core.Start(x), 0)
	r.release = o.hold()
	r.register(out)
}

// persist gives the collective a communicator of its own, since ranks may start their
// persistent collectives in different orders.
func (c *comm) persist(name string, x *core.Collective, o *op, _ *info, out ref) {
	own, kept := must(c.core.Dup()), *x
	kept.Name = name
	releaseOp := o.hold()
	c.persistent(own.Repeat(&kept), func() {
		releaseOp()
		check(own.Free())
	}, 0, out)
}

// refuseCollective has a collective with a bad argument take its place in the sequence. Otherwise
// the caller's next one would pair with the other ranks' call.
func refuseCollective(name string, handle int, cause error) {
	if c := comms.find(handle); c != nil && c.core != nil {
		_ = c.core.Do(&core.Collective{Name: name, Send: noData, Extra: &core.Extra{Err: cause}}) // it returns the cause
	}
}

// noData is the buffer of a rank that has none, or whose blocks are listed apart.
var noData = core.Buffer{Type: bytesType}

// rooted begins the description of a collective that has a root. It says whether the caller is
// that root, and whether it is one of the ranks that the root gathers from or scatters to.
func (c *comm) rooted(kind call.Kind, root int) (x core.Collective, isRoot, isMember bool) {
	x = core.Collective{Kind: kind, Root: root, Send: noData, Recv: noData}
	switch inter := c.isInter(); {
	case uint(root) < uint(c.peers()):
		return x, !inter && root == c.core.Rank(), true
	case inter && root == abi.Root:
		x.Root = core.Root
	case inter && root == abi.ProcNull:
		x.Root = request.ProcNull
	default:
		raise(abi.ErrRoot, "root %d is not from 0 to %d", root, c.peers()-1)
	}
	return x, root == abi.Root, false
}

// isInPlace reports whether a buffer is MPI_IN_PLACE, where that is allowed.
func (c *comm) isInPlace(at address) bool { return at == inPlace && !c.isInter() }

// mustBeApart refuses a send and a receive buffer that start at the same byte.
func mustBeApart(out, in core.Buffer) {
	if out.Addr == in.Addr && out.Count != 0 {
		raise(abi.ErrBuffer, "sendbuf and recvbuf are the same memory, which only MPI_IN_PLACE may ask for")
	}
}

// own returns the caller's block of a buffer that has one for each rank.
func (c *comm) own(all core.Buffer) core.Buffer { return all.Block(c.core.Rank(), c.core.Size()) }

func barrier(*comm) core.Collective { return core.Collective{Kind: call.Barrier, Send: noData} }

func bcast(d data, root int, c *comm) core.Collective {
	x, isRoot, isMember := c.rooted(call.Bcast, root)
	if isRoot || isMember {
		x.Recv = d.buffer()
	}
	return x
}

func gather(out, in data, root int, c *comm) core.Collective {
	x, isRoot, isMember := c.rooted(call.Gather, root)
	if isRoot {
		x.Recv = in.times(c.peers()).buffer()
	}
	if isRoot && c.isInPlace(out.at) {
		x.Send = c.own(x.Recv)
	} else if isMember {
		if x.Send = out.buffer(); isRoot {
			mustBeApart(x.Send, c.own(x.Recv))
		}
	}
	return x
}

func gatherv(out data, in blocks, root int, c *comm) core.Collective {
	x, isRoot, isMember := c.rooted(call.Gatherv, root)
	if x.Extra = new(core.Extra); isRoot {
		x.RecvBlocks = in.buffers(c.peers())
	}
	if isRoot && c.isInPlace(out.at) {
		x.Send = x.RecvBlocks[root]
	} else if isMember {
		if x.Send = out.buffer(); isRoot {
			mustBeApart(x.Send, x.RecvBlocks[root])
		}
	}
	return x
}

func scatter(out, in data, root int, c *comm) core.Collective {
	x, isRoot, isMember := c.rooted(call.Scatter, root)
	if isRoot {
		x.Send = out.times(c.peers()).buffer()
	}
	if isRoot && c.isInPlace(in.at) {
		x.Recv = unwanted(c.own(x.Send))
	} else if isMember {
		if x.Recv = in.buffer(); isRoot {
			mustBeApart(c.own(x.Send), x.Recv)
		}
	}
	return x
}

func scatterv(out blocks, in data, root int, c *comm) core.Collective {
	x, isRoot, isMember := c.rooted(call.Scatterv, root)
	if x.Extra = new(core.Extra); isRoot {
		x.SendBlocks = out.buffers(c.peers())
	}
	if isRoot && c.isInPlace(in.at) {
		x.SendBlocks[root], x.RecvBlocks = noData, []core.Buffer{noData}
	} else if isMember {
		if x.RecvBlocks = []core.Buffer{in.buffer()}; isRoot {
			mustBeApart(x.SendBlocks[root], x.RecvBlocks[0])
		}
	}
	return x
}

// unwanted returns where a root may receive its own block, which is not to be written. If it
// is contiguous, the core sees that it is in place and leaves it alone.
func unwanted(block core.Buffer) core.Buffer {
	if block.Type.Map == nil {
		return block
	}
	return datatype.BufferOf(make([]byte, block.Count))
}

func allgather(out, in data, c *comm) core.Collective {
	x := core.Collective{Kind: call.Allgather, Recv: in.times(c.peers()).buffer()}
	if c.isInPlace(out.at) {
		x.Send = c.own(x.Recv)
	} else if x.Send = out.buffer(); !c.isInter() {
		mustBeApart(x.Send, c.own(x.Recv))
	}
	return x
}

func allgatherv(out data, in blocks, c *comm) core.Collective {
	x := core.Collective{Kind: call.Allgatherv, Recv: noData, Extra: &core.Extra{RecvBlocks: in.buffers(c.peers())}}
	if c.isInPlace(out.at) {
		x.Send = x.RecvBlocks[c.core.Rank()]
	} else if x.Send = out.buffer(); !c.isInter() {
		mustBeApart(x.Send, x.RecvBlocks[c.core.Rank()])
	}
	return x
}

func alltoall(out, in data, c *comm) core.Collective {
	x := core.Collective{Kind: call.Alltoall, Recv: in.times(c.peers()).buffer()}
	if c.isInPlace(out.at) {
		x.Send = x.Recv
	} else if x.Send = out.times(c.peers()).buffer(); !c.isInter() {
		mustBeApart(x.Send, x.Recv)
	}
	return x
}

func alltoallv(out, in blocks, c *comm) core.Collective {
	x := core.Collective{Kind: call.Alltoallv, Send: noData, Recv: noData, Extra: &core.Extra{InPlace: c.isInPlace(out.at)}}
	if x.InPlace {
		out = in
	}
	x.SendBlocks, x.RecvBlocks = out.buffers(c.peers()), in.buffers(c.peers())
	if !x.InPlace && !c.isInter() && out.counts.at == in.counts.at { // MPICH lets the others through
		for i, b := range x.SendBlocks {
			mustBeApart(b, x.RecvBlocks[i])
		}
	}
	return x
}

// nearby begins the description of a neighbourhood collective.
func (c *comm) nearby(kind call.Kind) (x core.Collective, sources, destinations int) {
	peers := topologyOf[topology](c, "topology").neighbors(c)
	return core.Collective{Kind: kind, Send: noData, Recv: noData, Extra: &core.Extra{Peers: peers}}, len(peers.Sources), len(peers.Destinations)
}

func neighborAllgather(out, in data, c *comm) core.Collective {
	x, sources, destinations := c.nearby(call.Allgather)
	x.Send, x.Recv = out.times(min(destinations, 1)).buffer(), in.times(sources).buffer()
	return x
}

func neighborAllgatherv(out data, in blocks, c *comm) core.Collective {
	x, sources, destinations := c.nearby(call.Allgatherv)
	x.Send, x.RecvBlocks = out.times(min(destinations, 1)).buffer(), in.buffers(sources)
	return x
}

func neighborAlltoall(out, in data, c *comm) core.Collective {
	x, sources, destinations := c.nearby(call.Alltoall)
	x.Send, x.Recv = out.times(destinations).buffer(), in.times(sources).buffer()
	return x
}

func neighborAlltoallv(out, in blocks, c *comm) core.Collective {
	x, sources, destinations := c.nearby(call.Alltoallv)
	x.SendBlocks, x.RecvBlocks = out.buffers(destinations), in.buffers(sources)
	return x
}
