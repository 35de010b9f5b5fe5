package mpi

import (
	"slices"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/pml"
)

// Dup returns a new communicator with the same ranks. It is collective.
func (c *Comm) Dup() (*Comm, error) {
	return c.create("Dup", func(*call.Message) (int, []int, error) {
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
	if color < 0 && color != Undefined {
		return nil, c.refuseCreate("Split", "colour %d is negative and not Undefined", color)
	}
	return c.create("Split", func(m *call.Message) (int, []int, error) {
		members, err := c.peersOf(m, color, key)
		return color, members, err
	})
}

// Sub returns a new communicator of the listed ranks of c, in that order, or nil
// if the caller is not among them. It is collective over all of c. Ranks may give
// different lists, as long as all those in a list give that list.
func (c *Comm) Sub(ranks ...int) (*Comm, error) {
	listed := make([]bool, c.Size())
	for _, rank := range ranks {
		if rank < 0 || rank >= c.Size() || listed[rank] {
			return nil, c.refuseCreate("Sub", "rank %d is listed twice, or is not from 0 to %d", rank, c.Size()-1)
		}
		listed[rank] = true
	}
	color, key := Undefined, slices.Index(ranks, c.Rank())
	if key >= 0 {
		color = ranks[0]
	}
	sub, err := c.create("Sub", func(m *call.Message) (int, []int, error) {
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
