package core

import (
	"fmt"
	"slices"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// An intercommunicator is an ordinary communicator of the ranks of both groups, seen from one
// side. It has that communicator's ID, and differs only in the group that its peers are
// numbered in. So duplicating, splitting and merging are the ordinary calls on the union, in
// which each side's ranks are in their own order. Its collectives are sparse (sparse.go).

// Root is what the root of a collective on an intercommunicator passes as the root. The
// rest of its group pass ProcNull.
const Root = -4

// RemoteSize returns the number of ranks in the other group of an intercommunicator, or 0.
func (c *Comm) RemoteSize() int {
	if c.both == nil {
		return 0
	}
	return c.group.Size()
}

// union returns the communicator of all the ranks that take part in c's collectives.
func (c *Comm) union() *Comm {
	if c.both == nil {
		return c
	}
	return &Comm{communicator: c.both.communicator, ctx: c.ctx, given: c.given, merged: c.merged}
}

// divide turns a communicator that was made from c's union into an intercommunicator.
func (c *Comm) divide(both *Comm, err error) (*Comm, error) { return divide(c.local, both, err) }

// divide turns a new communicator into the intercommunicator between its ranks that are on
// the caller's side and the rest. It returns nil if there is no rest.
func divide(side *call.Group, both *Comm, err error) (*Comm, error) {
	if both == nil {
		return nil, err
	}
	var ours, theirs []int
	for _, world := range both.group.Members() {
		if side.RankOf(world) == request.Undefined {
			theirs = append(theirs, world)
		} else {
			ours = append(ours, world)
		}
	}
	if theirs == nil {
		return nil, both.Free()
	}
	r, g := both.rank, both.group
	local := call.NewGroup(g.ID, g.Name, slices.Index(ours, g.Self()), ours)
	inter := &Comm{communicator: &communicator{rank: r, group: local.Remote(theirs), local: local, both: both, fast: r.fast, coll: both.coll}}
	r.comms.Delete(both.communicator)
	r.register(inter)
	return inter, nil
}

// inUnion returns the ranks in c's union of some of its peers.
func (c *Comm) inUnion(peers []int) []int {
	if c.both == nil {
		return peers
	}
	ranks := make([]int, len(peers))
	for i, peer := range peers {
		ranks[i] = c.both.group.RankOf(c.group.WorldRank(peer))
	}
	return ranks
}

// IsRoot reports whether the caller is the root of a collective to which it passes root.
func (c *Comm) IsRoot(root int) bool {
	if c.both != nil {
		return root == Root
	}
	return root == c.Rank()
}

// Intercomm returns the intercommunicator between c and another group. The two leaders meet
// by bridge, which the other ranks do not look at. It is collective over both groups.
func (c *Comm) Intercomm(leader int, bridge *Comm, remoteLeader, tag int) (*Comm, error) {
	const name = "Intercomm"
	if c.both != nil {
		return nil, c.errInter(name)
	}
	var (
		news    []int // the bridge's ID and the tag, and then the other group's world ranks
		failure error
	)
	if c.Rank() == leader {
		news, failure = c.meetLeader(name, bridge, remoteLeader, tag)
	} else if leader < 0 || leader >= c.Size() {
		failure = c.Errorf(fault.ErrArgument, name, "leader %d is not from 0 to %d", leader, c.Size()-1)
	}
	if err := c.failTogether(failure); err != nil {
		return nil, err
	}
	told := datatype.Bytes(news)
	if err := c.Do(&Collective{Name: name, Kind: call.BcastValue, Send: datatype.BufferOf(told), Root: leader, Extra: &Extra{Grow: Growing(&told)}}); err != nil {
		return nil, err
	}
	news = datatype.Slice[int](told)
	return c.divide(c.among(name, united(c.group.Members(), news[2:]), "world/inter", fmt.Sprint(news[:2]), true))
}

// meetLeader has the two leaders swap their groups.
func (c *Comm) meetLeader(name string, bridge *Comm, remoteLeader, tag int) (news []int, err error) {
	switch {
	case bridge == nil || bridge.rank != c.rank || bridge.freed.Load():
		return nil, c.Errorf(fault.ErrArgument, name, "bridge is nil, has been freed or is another rank's")
	case remoteLeader < 0 || remoteLeader >= bridge.group.Size():
		return nil, c.Errorf(fault.ErrArgument, name, "remoteLeader %d is not from 0 to %d", remoteLeader, bridge.group.Size()-1)
	case tag < 0 || tag > call.MaxTag:
		return nil, c.Errorf(fault.ErrArgument, name, "tag %d is not from 0 to %d", tag, call.MaxTag)
	}
	other := bridge.group.WorldRank(remoteLeader)
	if c.group.RankOf(other) != request.Undefined {
		return nil, c.Errorf(fault.ErrArgument, name, "remoteLeader %d is in the caller's own group", remoteLeader)
	}
	news = []int{int(bridge.group.ID), tag}
	leaders := c.meeting(united([]int{c.group.Self()}, []int{other}), bridge.group.Name, fmt.Sprint("leaders", news))
	size := c.rank.world.Size()
	ours, groups := slices.Repeat([]int{-1}, size), make([]int, 2*size)
	copy(ours, c.group.Members())
	if err := leaders.allgather(leaders.header(name, request.Undefined), datatype.BufferOf(ours), datatype.BufferOf(groups)); err != nil {
		return nil, err
	}
	for _, world := range groups[(1-leaders.Rank())*size:][:size] {
		if world >= 0 && c.group.RankOf(world) != request.Undefined {
			return nil, c.Errorf(fault.ErrArgument, name, "world rank %d is in both groups", world)
		} else if world >= 0 {
			news = append(news, world)
		}
	}
	return news, nil
}

// united returns the members of two groups, in an order that both sides agree on.
func united(local, remote []int) []int {
	if remote[0] < local[0] {
		return slices.Concat(remote, local)
	}
	return slices.Concat(local, remote)
}

// Between returns the intercommunicator between two groups of world ranks, of which the
// caller is in the first. The name and the key are as [Rank.Among]'s.
func (r *Rank) Between(local, remote []int, name, key string) (*Comm, error) {
	both, err := r.Among(united(local, remote), name, key)
	return divide(call.NewGroup(0, name, 0, local), both, err)
}

// Merge returns the communicator of both groups. The group that passes high comes second.
func (c *Comm) Merge(high bool) (*Comm, error) {
	if c.both == nil {
		return nil, c.Errorf(fault.ErrArgument, "Merge", "%s is not an intercommunicator", c.group.Name)
	}
	key := c.local.WorldRank(0) // decides if both groups pass the same
	if high {
		key += c.rank.world.Size()
	}
	return c.union().Split(0, key)
}

// mustBeIntra returns the error of a call that is not for an intercommunicator, if c is one.
func (c *Comm) mustBeIntra(name string) error {
	if c.both != nil {
		return c.errInter(name)
	}
	return nil
}

func (c *Comm) errInter(name string) error {
	return c.Errorf(fault.ErrArgument, name, "%s is an intercommunicator", c.group.Name)
}
