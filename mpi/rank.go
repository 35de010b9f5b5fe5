package mpi

import (
	"context"
	"slices"
	"sync"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/seal"
	"github.com/shmrun/shmrun/internal/tools/check"
	"github.com/shmrun/shmrun/internal/transport"
	"github.com/shmrun/shmrun/pml"
)

// A rank is what all of one rank's communicators have in common.
type rank struct {
	transport.Base
	world   *Comm
	system  *systemTransport // nil on shared memory
	link    link
	wrapped pml.Transport  // nil if there are no wrappers
	checker *check.Checker // nil unless the job is checked
	ctx     context.Context
	cancel  context.CancelCauseFunc
	leave   func(*RankError) // ends the process or the goroutine, for Abort

	groups atomic.Uint64 // how many this rank has numbered
	roster roster
	memory memory
	files  files

	finalized atomic.Bool
	failure   atomic.Pointer[RankError]

	mu     sync.Mutex
	atExit []func(outcome error) error
	ends   map[<-chan struct{}]context.Context // see endOf
}

// A link is a rank's tie to the rest of its job.
type link interface {
	// finish leaves the job in good order, or says why it could not.
	finish() error
	// fail ends the job, unless it has already failed.
	fail(code int, cause string)
}

// A segmentLink is the link of a rank on shared memory.
type segmentLink struct{ engine *pml.Engine }

func (l segmentLink) finish() error { return l.engine.Close() }

func (l segmentLink) fail(code int, cause string) {
	m := l.engine.Member()
	if !m.Job().Failed() {
		m.Record(code, cause)
		m.Job().Fail(m.Rank())
	}
}

// newRank starts a rank that has joined its job. Its context takes only values
// from ctx.
func newRank(ctx context.Context, m *job.Member, o *options) *rank {
	r := &rank{}
	r.ctx, r.cancel = context.WithCancelCause(job.NewContext(context.WithoutCancel(ctx), m.Job()))
	e := pml.NewEngine(seal.Key{}, m, r.cancel)
	r.Base, r.link = transport.Base{Transport: e, Pool: e.Pool(), Engine: e}, segmentLink{e}
	r.open(call.World(m.Rank(), m.Job().Config.Ranks), o)
	return r
}

// open stacks the wrappers and makes the world.
func (r *rank) open(world *call.Group, o *options) {
	wrappers := slices.Clip(o.wrappers)
	if o.recorder != nil {
		wrappers = append(wrappers, r.trace(o.recorder))
	}
	if o.check {
		wrappers = append(wrappers, r.check())
	}
	if len(wrappers) != 0 {
		r.wrapped = pml.Stack(seal.Key{}, r.Transport, wrappers)
	}
	r.ctx, r.ends = r.bridged(), map[<-chan struct{}]context.Context{}
	r.world = r.newComm(world, coll.NewWorld(r.Base, world))
}

// top returns the transport that operations enter by.
func (r *rank) top() pml.Transport {
	if r.wrapped != nil {
		return r.wrapped
	}
	return r.Transport
}
