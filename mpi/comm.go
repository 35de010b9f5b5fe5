package mpi

import (
	"context"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/pml"
)

// A Comm is a communicator: a group of ranks, numbered from zero, whose messages
// and collectives match only each other's.
type Comm struct {
	*communicator
	ctx    context.Context        // ends its calls; nil if it never can
	given  context.Context        // to WithContext, or nil
	merged func() context.Context // for Context; nil without WithContext
}

// A communicator is what a Comm and those from its WithContext share.
type communicator struct {
	rank    *rank
	group   *call.Group
	direct  *pml.Engine      // the transport, if calls may go straight to it
	system  *systemTransport // the same, if that is the system's MPI
	team    *coll.Team
	freed   atomic.Bool
	created atomic.Int64 // calls that make communicators from this one
}

func (r *rank) newComm(g *call.Group, team *coll.Team) *Comm {
	c := &communicator{rank: r, group: g, team: team}
	if r.Engine != nil {
		r.Engine.Register(g)
	}
	if r.wrapped == nil {
		c.direct, c.system = r.Engine, r.system
	}
	return r.roster.add(&Comm{communicator: c})
}

// Rank returns the caller's number in the communicator.
func (c *Comm) Rank() int { return c.group.Rank }

// Size returns the number of ranks in the communicator.
func (c *Comm) Size() int { return c.group.Size() }

// Translate returns the number in another communicator of one of c's ranks. It
// is ProcNull for ProcNull, and Undefined for a rank that is not in both.
func (c *Comm) Translate(rank int, to *Comm) int {
	switch {
	case rank == ProcNull:
		return ProcNull
	case rank < 0 || rank >= c.Size() || to == nil || to.rank != c.rank:
		return Undefined
	}
	return to.group.RankOf(c.group.WorldRank(rank))
}

func (c *Comm) errorf(kind error, name, format string, args ...any) error {
	return fault.New(kind, c.group.Self(), name, format, args...)
}

func (c *Comm) errFreed(name string) error {
	return c.errorf(ErrArgument, name, "communicator %s has been freed", c.group.Name)
}

// header is all of a Message that an operation other than point-to-point has.
func (c *Comm) header(name string, root int) call.Message {
	return call.Message{Name: name, Group: c.group, Ctx: c.ctx, Peer: root, Tag: Undefined}
}

// describe returns the descriptor that takes an operation through the wrappers.
func (c *Comm) describe(m *call.Message) *call.Call {
	return &call.Call{Message: *m, Pool: c.rank.Pool, Given: c.given}
}
