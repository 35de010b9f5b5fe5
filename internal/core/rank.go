package core

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/tools/check"
	"github.com/shmrun/shmrun/internal/tools/trace"
	"github.com/shmrun/shmrun/pml"
	"github.com/shmrun/shmrun/request"
)

type (
	// A Buffer is an address, a count and a datatype.
	Buffer = datatype.Buffer
	// A Status describes a message that was received or probed.
	Status = request.Status
	// A Request is an operation that may still be in progress.
	Request = request.Request
)

var (
	noStatus   = Status{Source: request.AnySource, Tag: request.AnyTag}
	nullStatus = Status{Source: request.ProcNull, Tag: request.AnyTag}
)

// Options are the settings of a job's ranks.
type Options struct {
	Wrappers   []func(pml.Transport) pml.Transport // outermost first
	Check      bool
	Tuning     string // only for Run
	StuckAfter time.Duration
	OnStuck    func(report string) // only for Run; may be nil

	// Foreign, if not nil, makes this the rank of a program in another language, which has
	// the standard's rules where Go's differ. The function is as hang.Activity, for the
	// program's threads. It is only for Init.
	Foreign func() (works, reads bool)
}

// A Rank is what all of one rank's communicators have in common.
type Rank struct {
	Engine *pml.Engine // the base transport, if that is shared memory
	Pool   *request.Pool
	// HasCheckpointer is set once ckpt.Open has succeeded.
	HasCheckpointer atomic.Bool

	base    call.Base
	route   call.Transport // its first stage
	fast    *pml.Engine    // the engine, if it is the only stage
	checker *check.Checker // nil unless the job is checked
	foreign bool           // see Options.Foreign
	world   *Comm
	comms   sync.Map      // those not freed, from *communicator to *Comm
	groups  atomic.Uint64 // how many this rank has numbered
	memory  memory
	files   files
	windows windows

	ctx       context.Context
	cancel    context.CancelCauseFunc
	close     func() error   // leaves the job, through every stage that cares
	exit      func(*Failure) // ends the process or the goroutine
	finalized atomic.Bool
	failure   atomic.Pointer[Failure]

	mu     sync.Mutex
	atExit []func(outcome error) error
	ends   map[<-chan struct{}]context.Context // see endOf
}

// newRank returns a rank that has no transport yet. Its context takes only values from ctx.
func newRank(ctx context.Context) *Rank {
	r := &Rank{ends: map[<-chan struct{}]context.Context{}}
	r.ctx, r.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	return r
}

// onSharedMemory starts a rank that has joined its job.
func onSharedMemory(ctx context.Context, m *job.Member, o *Options) *Rank {
	r := newRank(ctx)
	r.Engine = pml.NewEngine(m, r.cancel)
	if r.foreign = o.Foreign != nil; r.foreign {
		r.Engine.FollowStandard()
	}
	r.open(r.Engine, call.World(m.Rank(), m.Job().Config.Ranks), o)
	return r
}

// open lays the route, from its last stage to its first, and makes the world.
func (r *Rank) open(base call.Base, world *call.Group, o *Options) {
	r.base, r.Pool, r.route, r.close = base, base.Pool(), lastStage{base}, base.Close
	if o.Check {
		r.addChecker()
	}
	if j := r.Job(); j != nil && j.Config.TraceBytes != 0 {
		recorder, finish := trace.NewRecorder(r.route, r.Pool, j.TracePart(world.Rank), world.Size()), r.close
		r.route, r.close = recorder, func() error { return recorder.Finish(finish) }
	}
	if len(o.Wrappers) != 0 {
		r.route = pml.Stack(r.route, r.Pool, o.Wrappers)
	}
	if _, alone := r.route.(lastStage); alone {
		r.fast = r.Engine
	}
	r.world = r.newComm(world, coll.NewArea(base, world.Size(), true))
}

// Job returns the rank's job, or nil over the system's MPI.
func (r *Rank) Job() *job.Job {
	if r.Engine == nil {
		return nil
	}
	return r.Engine.Member().Job()
}

// App returns which of the job's programs the rank runs, from 0.
func (r *Rank) App() int {
	j := r.Job()
	if j == nil {
		return 0
	}
	app, _ := slices.BinarySearch(j.Config.Starts, r.world.Rank()+1)
	return app
}

// Checked reports whether the rank looks for mistakes at the cost of speed.
func (r *Rank) Checked() bool { return r.checker != nil }

// World returns the communicator of all ranks.
func (r *Rank) World() *Comm { return r.world }

// Comms returns the communicators that have not been freed, by name.
func (r *Rank) Comms() (comms []*Comm) {
	for _, c := range r.comms.Range {
		comms = append(comms, c.(*Comm))
	}
	slices.SortFunc(comms, func(a, b *Comm) int { return strings.Compare(a.group.Name, b.group.Name) })
	return comms
}
