//go:build linux

package face

import (
	"cmp"
	"slices"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
	"github.com/shmrun/shmrun/request"
)

// register gives the program a handle for a communicator.
func (c *comm) register(handler *errhandler, out ref) *comm {
	c.setErrhandler(handler)
	c.handle = comms.add(c)
	out.set(c.handle)
	return c
}

// child returns a communicator that inherits from c.
func (c *comm) child(made *core.Comm, out ref) *comm {
	child := newComm(made)
	child.session = c.session
	return child.register(c.errhandler(), out)
}

// derive is child for a call that leaves some ranks with no communicator, and nil.
func (c *comm) derive(made *core.Comm, out ref) *comm {
	if made == nil {
		out.set(abi.CommNull)
		return nil
	}
	return c.child(made, out)
}

// duplicate returns a copy of c. If an attribute cannot be copied, the program gets none.
func (c *comm) duplicate(made *core.Comm, hints *info, out ref) *comm {
	out.set(abi.CommNull)
	attributes := c.copyAttributes()
	dup := c.child(made, out)
	dup.topology = c.topology
	dup.setHints(hints)
	for _, a := range attributes {
		dup.store(a)
	}
	return dup
}

func commDup(c *comm, out ref) { commDupWithInfo(c, nil, out) }

func commDupWithInfo(c *comm, hints *info, out ref) { c.duplicate(must(c.core.Dup()), hints, out) }

func commIdup(c *comm, out, started ref) { commIdupWithInfo(c, nil, out, started) }

func commIdupWithInfo(c *comm, hints *info, out, started ref) {
	dup := c.duplicate(nil, hints, out)
	c.begun(c.core.Idup(func(made *core.Comm) { dup.core = made }), 0, started)
}

func (c *comm) split(color, key int, out ref) *comm {
	if color == abi.Undefined {
		color = request.Undefined
	} else {
		nonNegative(abi.ErrArg, "color", color)
	}
	return c.derive(must(c.core.Split(color, key)), out)
}

func commSplit(c *comm, color, key int, out ref) { c.split(color, key, out) }

// commSplitType knows of one resource, the host's memory, which all ranks share. For any
// other, MPICH's own included, there is no communicator.
func commSplitType(c *comm, splitType, key int, hints *info, out ref) {
	color := abi.Undefined
	resource, _ := hints.get("mpi_hw_resource_type")
	set, _ := hints.get("mpi_pset_name")
	switch guided := splitType == abi.CommTypeHwGuided || splitType == abi.CommTypeResourceGuided; {
	case splitType == abi.CommTypeShared, guided && resource == "mpi_shared_memory":
		color = 0
	case splitType == abi.CommTypeResourceGuided && slices.Contains(processSets, set):
		color = processSet(set)[0]
	case splitType < 0 && splitType != abi.Undefined:
		raise(abi.ErrArg, "split_type is %d", splitType)
	}
	c.split(color, key, out)
}

func (c *comm) mustContain(g *group) {
	if outside := g.filter(c.group(), false); len(outside) != 0 {
		raise(abi.ErrGroup, "world rank %d is in the group, but not in the communicator", outside[0])
	}
}

func commCreate(c *comm, g *group, out ref) {
	c.mustContain(g)
	switch rank := g.rank(); {
	case rank == abi.Undefined:
		c.split(abi.Undefined, 0, out)
	case c.isInter():
		c.split(0, rank, out)
	default:
		c.split(g.members[0], rank, out)
	}
}

// among returns the communicator of a group's members, or nil if the caller is not one.
func (g *group) among(name, key string) *core.Comm {
	if g.rank() == abi.Undefined {
		return nil
	}
	return must(self().Among(g.members, name, key))
}

func commCreateGroup(c *comm, g *group, tag int, out ref) {
	c.mustBeInter(false)
	c.mustContain(g)
	ranks := make([]int, len(g.members))
	for i, world := range g.members {
		ranks[i] = c.core.Group().RankOf(world)
	}
	c.derive(must(c.core.CreateGroup(ranks, sendTag(tag))), out)
}

// found gives the program a communicator that has no parent, or the null handle.
func (g *group) found(made *core.Comm, hints *info, handler *errhandler, out ref) {
	if made == nil {
		out.set(abi.CommNull)
		return
	}
	c := newComm(made)
	c.session = g.session
	c.register(handler, out).setHints(hints)
}

func commCreateFromGroup(g *group, tag string, hints *info, handler *errhandler, out ref) {
	handler.mustSuit(comms.noun)
	g.found(g.among(tag, "from "+tag), hints, handler, out)
}

func intercommCreate(c *comm, leader int, bridgeHandle address, remoteLeader, tag int, out ref) {
	c.mustBeInter(false)
	c.group().member(leader)
	var bridge *core.Comm
	if c.core.Rank() == leader {
		b := commOf(int(bridgeHandle))
		bridge, remoteLeader, tag = b.core, b.dest(remoteLeader), sendTag(tag)
	}
	c.derive(must(c.core.Intercomm(leader, bridge, remoteLeader, tag)), out)
}

func intercommCreateFromGroups(local *group, leader int, remoteHandle address, _ int, tag string, hints *info, handler *errhandler, out ref) {
	if handler.mustSuit(comms.noun); local.rank() == abi.Undefined || remoteHandle == abi.GroupEmpty {
		out.set(abi.CommNull)
		return
	}
	remote := local.knownTo(leader, int(remoteHandle), tag)
	if shared := local.filter(remote, true); len(shared) != 0 {
		raise(abi.ErrGroup, "world rank %d is in both groups", shared[0])
	}
	local.found(must(self().Between(local.members, remote.members, tag, "between "+tag)), hints, handler, out)
}

// knownTo returns, on each member of g, the group for which only their leader need have a handle.
func (g *group) knownTo(leader, handle int, tag string) *group {
	var members []byte
	if g.member(leader) == process.world.Rank() {
		members = datatype.Bytes(groups.get(handle).members)
	}
	c := g.among(tag, "led for "+tag)
	err := c.Do(&core.Collective{
		Name: "MPI_Intercomm_create_from_groups", Kind: call.BcastValue, Send: datatype.BufferOf(members), Root: leader,
		Extra: &core.Extra{Grow: core.Growing(&members)},
	})
	check(cmp.Or(err, c.Free()))
	return &group{members: datatype.Slice[int](members)}
}

func intercommMerge(c *comm, high int, out ref) {
	c.mustBeInter(true)
	c.derive(must(c.core.Merge(high != 0)), out)
}
