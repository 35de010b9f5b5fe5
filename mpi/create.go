package mpi

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/seal"
	"github.com/shmrun/shmrun/pml"
)

// composite passes through the wrappers an operation that run carries out.
func (c *Comm) composite(kind pml.Kind, name string, run func(*call.Message) error) error {
	m := c.header(name, Undefined)
	op := c.describe(&m)
	op.Run = func() error { return run(&m) }
	_, err := c.rank.top().Do(pml.NewOp(seal.Key{}, kind, op))
	return err
}

// create makes the communicator of the ranks of c that choose returns, if any.
func (c *Comm) create(name string, choose func(*call.Message) (color int, members []int, err error)) (made *Comm, err error) {
	if c.freed.Load() {
		return nil, c.errFreed(name)
	}
	serial := c.created.Inc()
	err = c.composite(pml.NewComm, name, func(m *call.Message) error {
		color, members, err := choose(m)
		if err == nil {
			made, err = c.found(m, fmt.Sprintf("%s/%d.%d", c.group.Name, serial, color), members)
		}
		return err
	})
	return made, err
}

// refuseCreate stands in for a create that has a bad argument.
func (c *Comm) refuseCreate(name, format string, args ...any) error {
	if c.freed.Load() {
		return c.errFreed(name)
	}
	c.created.Inc()
	c.team.Refuse(name)
	return c.errorf(ErrArgument, name, format, args...)
}

// peersOf returns, in order, the ranks of c that have our colour.
func (c *Comm) peersOf(m *call.Message, color, key int) ([]int, error) {
	type choice struct{ color, key int }
	choices, err := poll(c, m, choice{color, key})
	if err != nil || color == Undefined {
		return nil, err
	}
	var members []int
	for rank, choice := range choices {
		if choice.color == color {
			members = append(members, rank)
		}
	}
	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(choices[a].key, choices[b].key) })
	return members, nil
}

// found has the first of the members number the group and allocate its board.
func (c *Comm) found(m *call.Message, name string, members []int) (*Comm, error) {
	type charter struct {
		id    uint64
		board job.Ref
		_     uint64 // so that Dup and Split disagree even about the length
	}
	r, place := c.rank, slices.Index(members, c.Rank())
	var ours charter
	if place == 0 {
		ours = charter{id: r.groups.Inc()*uint64(r.world.Size()) + uint64(c.group.Self()), board: coll.NewBoard(r.Base, len(members))}
	}
	charters, err := poll(c, m, ours)
	if err != nil {
		return nil, err
	}
	var g *call.Group
	if place >= 0 {
		world := make([]int, len(members))
		for rank, member := range members {
			world[rank] = c.group.WorldRank(member)
		}
		g = call.NewGroup(charters[members[0]].id, name, place, world)
	}
	if r.Library != nil {
		newest := slices.MaxFunc(charters, func(a, b charter) int { return cmp.Compare(a.id, b.id) })
		err = c.connect(*m, g, newest.id)
	}
	if err != nil || g == nil {
		return nil, err
	}
	return r.newComm(g, coll.NewTeam(r.Base, g, charters[members[0]].board)), nil
}

// connect has the library prepare g, which is nil if this rank joins no group.
// newest is the greatest ID of the groups that the call makes, or zero for none.
func (c *Comm) connect(m call.Message, g *call.Group, newest uint64) error {
	if newest == 0 {
		return nil
	}
	m.Ctx = nil // every member connects or none does
	return c.rank.Library.Connect(&m, g, newest, func(yes bool) (bool, error) {
		answers, err := poll(c, &m, yes)
		return !slices.Contains(answers, false), err
	})
}

// poll returns every rank's answer. It is a step of another operation, so
// wrappers do not see it.
func poll[T any](c *Comm, m *call.Message, answer T) ([]T, error) {
	all, send := make([]T, c.Size()), datatype.Bytes([]T{answer})
	return all, c.team.Do(m.Ctx, m.Name, &call.Collective{
		Kind: call.Allgather, Type: datatype.Of[T](), Block: len(send), Send: send, Recv: datatype.Bytes(all),
	})
}
