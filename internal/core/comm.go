package core

import (
	"context"
	"fmt"
	"sync"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/pml"
	"github.com/shmrun/shmrun/request"
)

// A Comm is a communicator, and the context that its calls end with. Package mpi's Comm
// converts to it, so it must embed nothing that has an exported method.
type Comm struct {
	*communicator
	ctx    context.Context        // ends its calls; nil if it never can
	given  context.Context        // to WithContext, or nil
	merged func() context.Context // for Context; nil without WithContext
}

// A communicator is what a Comm and those from its WithContext share.
type communicator struct {
	rank     *Rank
	group    *call.Group               // of its peers
	local    *call.Group               // the caller's own, which is the same unless it is an intercommunicator
	both     *Comm                     // an intercommunicator's two groups as one; otherwise nil
	fast     *pml.Engine               // as the rank's
	coll     *coll.Comm                // nil if it is makeshift
	allPeers atomic.Pointer[Neighbors] // see allNeighbors
	freed    atomic.Bool
	created  atomic.Int64 // calls that make communicators from this one
	led      atomic.Int64 // of the world: how many numbered communicators the rank has been first in; see among

	mu         sync.Mutex
	dependents []*Comm // those of its persistent collectives, which are freed with it
}

func (r *Rank) newComm(g *call.Group, area job.Ref) *Comm {
	c := &Comm{communicator: &communicator{rank: r, group: g, local: g, fast: r.fast, coll: coll.New(r.base, g, area)}}
	r.register(c)
	return c
}

func (r *Rank) register(c *Comm) {
	if r.Engine != nil {
		r.Engine.Register(c.group)
	}
	r.comms.Store(c.communicator, c)
}

// Owner returns the rank that the communicator belongs to.
func (c *Comm) Owner() *Rank { return c.rank }

// Group returns the communicator's identity, and the ranks that it addresses.
func (c *Comm) Group() *call.Group { return c.group }

// Local returns the group that the caller is in.
func (c *Comm) Local() *call.Group { return c.local }

// Collectives returns the state of the communicator's collectives.
func (c *Comm) Collectives() *coll.Comm { return c.coll }

// Rank returns the caller's number in the communicator.
func (c *Comm) Rank() int { return c.group.Rank }

// Size returns the number of ranks in the caller's group.
func (c *Comm) Size() int { return c.local.Size() }

// String returns the communicator's name, with the caller's rank and the size.
func (c *Comm) String() string {
	text := fmt.Sprintf("%s (rank %d of %d", c.group.Name, c.Rank(), c.Size())
	if c.both != nil {
		text += fmt.Sprintf(", and %d remote", c.RemoteSize())
	}
	return text + ")"
}

// App returns which of the job's programs the rank runs, from 0.
func (c *Comm) App() int {
	if library, ok := c.rank.base.(call.Library); ok {
		return library.App()
	}
	return c.rank.App()
}

// Translate returns the number in another communicator of one of c's ranks, or Undefined.
func (c *Comm) Translate(rank int, to *Comm) int {
	switch {
	case rank == request.ProcNull:
		return request.ProcNull
	case rank < 0 || rank >= c.Size() || to == nil || to.rank != c.rank:
		return request.Undefined
	}
	return to.local.RankOf(c.local.WorldRank(rank))
}

// Errorf returns an error of the given class from the named call.
func (c *Comm) Errorf(class error, name, format string, args ...any) error {
	return fault.New(class, c.group.Self(), name, format, args...)
}

// ErrNil returns the error of a call that has nowhere to put its result.
func (c *Comm) ErrNil(name string) error {
	return c.Errorf(fault.ErrArgument, name, "the pointer for the result is nil")
}

func (c *Comm) errFreed(name string) error {
	return c.Errorf(fault.ErrArgument, name, "communicator %s has been freed", c.group.Name)
}

func (c *Comm) errElement(name string, t *datatype.Type) error {
	if t.Size == 0 {
		return c.Errorf(fault.ErrType, name, "%w", t.Err)
	}
	return c.Errorf(fault.ErrType, name, "%w; SendValue and the other Value calls carry such types", t.Err)
}

// Failed returns the request of a call that was refused.
func (c *Comm) Failed(err error) Request { return c.rank.Pool.Completed(noStatus, err) }
