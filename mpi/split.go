package mpi

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/datatype"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/pml"
)

// Dup returns a new communicator with the same ranks. It is collective.
func (c *Comm) Dup() (*Comm, error) {
	return c.create("Dup", nil, func(*call.Message) (int, []int, error) {
		members := make([]int, c.Size())
		for rank := range members {
			members[rank] = rank
		}
		return 0, members, nil
	})
}

// Split returns a new communicator of the ranks that gave the same colour,
// ordered by key and then by their rank in c. A colour is not negative, or else
// is Undefined, which gives nil. It is collective.
func (c *Comm) Split(color, key int) (*Comm, error) {
	var bad error
	if color < 0 && color != Undefined {
		bad = c.errorf(ErrArgument, "Split", "colour %d is negative and not Undefined", color)
	}
	return c.create("Split", bad, func(m *call.Message) (int, []int, error) {
		members, err := c.peersOf(m, color, key)
		return color, members, err
	})
}

// Sub returns a new communicator of the listed ranks of c, in that order, or nil
// if the caller is not among them. It is collective over all of c. Ranks may give
// different lists, as long as all those in a list give that list.
func (c *Comm) Sub(ranks []int) (*Comm, error) {
	var bad error
	listed := make([]bool, c.Size())
	for _, rank := range ranks {
		if rank < 0 || rank >= c.Size() || listed[rank] {
			bad = c.errorf(ErrArgument, "Sub", "rank %d is listed twice, or is not from 0 to %d", rank, c.Size()-1)
			break
		}
		listed[rank] = true
	}
	color, key := Undefined, slices.Index(ranks, c.Rank())
	if key >= 0 {
		color = ranks[0]
	}
	sub, err := c.create("Sub", bad, func(m *call.Message) (int, []int, error) {
		members, err := c.peersOf(m, color, key)
		return color, members, err
	})
	if sub == nil {
		return nil, err
	}
	members := make([]int, sub.Size())
	for rank := range members {
		members[rank] = sub.Translate(rank, c)
	}
	if !slices.Equal(members, ranks) {
		_ = sub.Free() // the mismatch says more
		return nil, c.errorf(ErrMismatch, "Sub", "this rank listed %v, but the lists of the others make %v", ranks, members)
	}
	return sub, err
}

// Free releases the communicator, once the operations that have begun on it have
// ended. Every member calls it, but none waits for another. Freeing nil does
// nothing, and the world cannot be freed.
func (c *Comm) Free() error {
	const name = "Free"
	switch {
	case c == nil:
		return nil
	case c.communicator == c.rank.world.communicator:
		return c.errorf(ErrArgument, name, "the world cannot be freed")
	case c.freed.Load():
		return c.errFreed(name)
	}
	return c.composite(pml.FreeComm, name, func(*call.Message) error {
		if c.freed.Swap(true) {
			return c.errFreed(name)
		}
		c.rank.roster.remove(c)
		if c.team.Free(); c.rank.Engine != nil {
			c.rank.Engine.Forget(c.group)
		}
		return nil
	})
}

// composite passes through the wrappers an operation that run carries out.
func (c *Comm) composite(kind pml.Kind, name string, run func(*call.Message) error) error {
	m := c.header(name, Undefined)
	op := c.describe(&m)
	op.Run = func() error { return run(&m) }
	_, err := c.rank.top().Do(pml.NewOp(kind, op))
	return err
}

// create makes the communicator of the ranks of c that choose returns, if any.
func (c *Comm) create(name string, bad error, choose func(*call.Message) (color int, members []int, err error)) (made *Comm, err error) {
	if c.freed.Load() {
		return nil, c.errFreed(name)
	}
	serial := c.created.Inc()
	if bad != nil {
		c.team.Refuse(name)
		return nil, bad
	}
	err = c.composite(pml.NewComm, name, func(m *call.Message) error {
		color, members, err := choose(m)
		if err == nil {
			made, err = c.found(m, fmt.Sprintf("%s/%d.%d", c.group.Name, serial, color), members)
		}
		return err
	})
	return made, err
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
		ours = charter{id: r.groups.Inc()*uint64(r.world.Size()) + uint64(c.group.Self()), board: r.NewBoard(len(members))}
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
	return r.newComm(g, r.NewTeam(g, charters[members[0]].board)), nil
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
