package pml

import (
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/intrusive"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/base/tuning"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/request"
)

// An Engine is one rank's transport over shared memory. Its methods are safe
// from any goroutine; the lock of its pool guards all that changes.
type Engine struct {
	pool   *request.Pool
	job    *job.Job
	self   *job.Member
	rank   int
	tuning tuning.Tuning
	// standard is set by FollowStandard.
	standard bool
	// postsFirst says that something was in progress at the last plain send, as a receive is in an
	// exchange. Looking in a ring before posting such a receive would hold up the send by a cache miss.
	postsFirst bool

	events     *atomic.Uint64
	seenEvents uint64 // the value of events when it was last handled
	stopped    uint64 // stoppedBit once the job has failed or the engine is closing

	peers   []*peer // by world rank; nil until first named
	known   []*peer // the other ranks in peers
	polled  []*peer // those whose rings we poll
	blocked []*peer // those with a backlog or a stream
	polls   int     // since the last sweep of polled

	ops        []*op // by the numbers of the pool's resident slots
	surplus    surplus
	live       int                // operations in progress
	inProgress intrusive.List[op] // oldest first
	index      index
	posted     posted
	unexpected unexpected
	inbox      inbox
	probes     posted // those that leave their message in the queue
	flagWaits  []*op
	unpolled   int // how many of the first flagWaits are not polled; see recheck
	copies     []*op
	copier     copier
	traffic    *pageTraffic  // nil until a large message moves between private memories
	staging    []byte        // see copyIn
	ctxWatch   *contextWatch // the one that the next operation may join, or nil
	condition  *condition
	tracker    atomic.Pointer[tracker] // nil unless the rank takes checkpoints
	claimed    atomic.Int64            // messages that matched probes hold

	groups  map[uint64]*call.Group
	freed   groupSet
	revoked map[uint64]revocation // by context
	closing bool
	failure error       // why the job failed, once we know
	onFail  func(error) // runs under the lock

	idler    idler
	testLoop testLoop
	async    asyncProgress
	_        overlay.Pad
}

// NewEngine starts the engine of a rank that has joined its job. It calls
// onFail, which must not block, when it learns that the job has failed.
func NewEngine(self *job.Member, onFail func(error)) *Engine {
	j := self.Job()
	e := &Engine{
		job: j, self: self, rank: self.Rank(), tuning: j.Tuning, events: self.Events(),
		peers: make([]*peer, j.Config.Ranks), onFail: onFail,
		groups: map[uint64]*call.Group{}, freed: groupSet{ranks: uint64(j.Config.Ranks), words: map[uint64]uint64{}}, revoked: map[uint64]revocation{},
	}
	e.pool = request.NewPool(progress.Owner{Rank: e.rank, Driver: (*driver)(e)})
	e.idler.init(self)
	e.async.done = make(chan struct{})
	go e.progressLoop()
	return e
}

// FollowStandard gives the rank the standard's rules where those of package mpi differ. It
// must precede the engine's first use.
//
//   - Close waits until every rank has called it.
//   - A receive or probe does not fail because its peer has finished.
//   - Cancel withdraws a send that is still waiting for its receive.
func (e *Engine) FollowStandard() { e.standard = true }

// Pool returns the rank's requests.
func (e *Engine) Pool() *request.Pool { return e.pool }

// Member returns the rank's place in its job.
func (e *Engine) Member() *job.Member { return e.self }

// Do implements call.Base.
func (e *Engine) Do(c call.Call) (request.Status, error) { return e.Perform(c.Class, &c.Message) }

// Start implements call.Base.
func (e *Engine) Start(c call.Call) request.Request { return e.Begin(c.Class, &c.Message) }

// Perform is Do without the descriptor.
func (e *Engine) Perform(class call.Class, m *call.Message) (request.Status, error) {
	switch class {
	case call.ClassSend:
		return noStatus, e.Send(m)
	case call.ClassRecv:
		return e.Recv(m)
	}
	return e.Probe(m)
}

// Begin is Start without the descriptor.
func (e *Engine) Begin(class call.Class, m *call.Message) request.Request {
	if class == call.ClassSend {
		return e.Isend(m)
	}
	return e.Irecv(m)
}
