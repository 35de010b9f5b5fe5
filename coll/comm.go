package coll

import (
	"context"
	"sync"
	"weak"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/base/tuning"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/pml"
	"github.com/shmrun/shmrun/request"
)

// A Comm is a communicator's collective state on one rank. Its methods are safe from any
// goroutine, and collectives match in the order of the calls.
type Comm struct {
	base    call.Base
	pool    *request.Pool
	engine  *pml.Engine  // base, if that is shared memory
	library call.Library // base, if that is the system's MPI
	group   *call.Group
	policy  policy
	area    *area
	ref     job.Ref

	broken    atomic.Pointer[error]
	areaMu    sync.Mutex // lets revoke use the area while another call is at the front of the queue
	committed sync.Mutex // held while other members may touch our buffers

	// The fields after the queue belong to the collective at its front.
	queue     callQueue
	count     uint64 // of collectives so far, including that one
	digest    uint64 // of its signature
	exchanges int    // how many were to anyone; see parcelSchedule
	run       run
	folder    folder
	scratch   weak.Pointer[[]byte] // the last schedule's, for reuse until it is collected
	_         overlay.Pad
}

// NewArea allocates a collective area for a group of the given size, to be passed to
// each member's New. It returns zero if there is no room, or no shared memory. Every
// rank that asks for the world's area gets the same one.
func NewArea(base call.Base, members int, world bool) job.Ref {
	e, ok := base.(*pml.Engine)
	if !ok {
		return 0
	}
	j := e.Member().Job()
	if world {
		return j.WorldArea(areaSize(members, j.Tuning.Chunk))
	}
	return j.NewArea(areaSize(members, j.Tuning.Chunk))
}

// New returns the collective state of a group. Without an area it uses only messages.
func New(base call.Base, g *call.Group, ref job.Ref) *Comm {
	t := &Comm{base: base, pool: base.Pool(), group: g, ref: ref, policy: policy{ranks: g.Size(), chunk: tuning.Chunk}}
	t.run.operation = operation{comm: t, message: call.Message{Group: g, Lane: call.CollectiveLane}, rank: g.Rank, ranks: g.Size()}
	t.run.resumed = t.run.resume
	t.library, _ = base.(call.Library)
	if t.engine, _ = base.(*pml.Engine); t.engine == nil {
		return t
	}
	j := t.job()
	t.policy.adopt(j)
	if mem := j.Heap().Resolve(ref, areaSize(g.Size(), j.Tuning.Chunk)); mem != nil {
		t.area = openArea(mem, g.Rank, g.Size(), j.Tuning.Chunk)
	}
	return t
}

// Do runs a collective for the named call. ctx is nil if it can never end.
func (t *Comm) Do(ctx context.Context, name string, c *call.Collective) error {
	if !t.queue.tryAcquire() {
		atFront, grant := t.pool.Begin(progress.General{Ctx: ctx})
		t.enqueue(ctx, func() bool {
			grant(request.Status{}, nil)
			return false
		})
		_, _ = t.pool.WaitIn(atFront, name) // it is granted with no error
	}
	if c.Op == call.UserOp {
		return t.doUserOp(ctx, name, c)
	}
	err := t.run.do(ctx, name, c)
	t.queue.release()
	return err
}

// doUserOp ends its turn even if the operation calls Abort. Others do without the defer.
func (t *Comm) doUserOp(ctx context.Context, name string, c *call.Collective) error {
	defer t.queue.release()
	return t.run.do(ctx, name, c)
}

// Start begins a collective, which borrows c's buffers until it completes.
func (t *Comm) Start(m *call.Message, c *call.Collective) request.Request {
	r, _ := t.tryStart(m, c)
	if r == (request.Request{}) {
		if r = t.start(m, c, nonblocking); t.engine != nil {
			t.engine.NoteCollective(m, r)
		}
	}
	return r
}

// tryStart is Start for a collective that is next and needs no schedule. For any other it returns
// the null request. It reports whether the collective is over already.
func (t *Comm) tryStart(m *call.Message, c *call.Collective) (r request.Request, over bool) {
	if !t.queue.tryAcquire() {
		return r, false
	}
	phases := t.phasesOf(c)
	if phases == nil {
		t.queue.release()
		return r, false
	}
	if r, over = t.run.begin(m, c, phases, r); over {
		t.queue.release()
	}
	t.engine.NoteCollective(m, r)
	return r, over
}

// Restart is tryStart on a communicator that runs no collective but c. All that was worked out
// for the last one still holds, so only its place in the sequence is new.
func (t *Comm) Restart(m *call.Message, c *call.Collective) (r request.Request, over bool) {
	if !t.queue.tryAcquire() {
		return r, false
	}
	x := &t.run
	if x.phases == nil || m.Ctx != nil || !t.healthy() {
		t.queue.release()
		return t.tryStart(m, c)
	}
	x.Send, x.Recv, x.signature.past = c.Send, c.Recv, t.digest
	t.count, t.digest = t.count+1, x.signature.digest()
	if r, over = x.proceed(m, r); over {
		t.queue.release()
	}
	t.engine.NoteCollective(m, r)
	return r, over
}

// Refuse takes the place in the sequence of a collective that had a bad argument. It
// does not wait. If the other members did not refuse theirs too, either they see the
// mismatch or a later call of ours does.
func (t *Comm) Refuse(name string) {
	t.start(&call.Message{Name: name, Group: t.group}, &call.Collective{}, refused).Free()
}

func (t *Comm) start(m *call.Message, c *call.Collective, how mode) request.Request {
	s := t.newSchedule(m, c, true)
	r := s.request
	t.enqueue(m.Ctx, func() bool {
		if how == nonblocking {
			if phases := t.phasesOf(&s.Collective); phases != nil {
				_, over := t.run.begin(&s.message, &s.Collective, phases, r)
				return over
			}
		}
		s.open(t.next(&s.Collective, how))
		if err := t.refusal(&s.message); err != nil {
			s.fail(err)
		} else if how == refused {
			s.agree(func(*schedule) {})
		} else {
			s.agree(t.policy.pick(&s.Collective, nil, nil).messages)
		}
		return s.launch()
	})
	return r
}

// Free releases the area once the collectives that have been started have ended.
func (t *Comm) Free() {
	t.queue.add(func() bool {
		t.areaMu.Lock()
		a := t.area
		t.area = nil
		t.areaMu.Unlock()
		clear(t.run.choices[:])
		if a != nil && int(a.header.left.Add(1)) == len(a.members) {
			t.job().FreeArea(t.ref, areaSize(len(a.members), a.chunk))
		}
		if t.library != nil {
			t.library.Disconnect(t.group)
		}
		return true
	})
}

func (t *Comm) job() *job.Job  { return t.engine.Member().Job() }
func (t *Comm) heap() job.Heap { return t.job().Heap() }

// enqueue calls begin when all earlier collectives have ended. If ctx ends first, it
// revokes the communicator, which ends them.
func (t *Comm) enqueue(ctx context.Context, begin starter) {
	if ctx == nil {
		t.queue.add(begin)
		return
	}
	stop := context.AfterFunc(ctx, func() {
		t.committed.Lock()
		defer t.committed.Unlock()
		t.revoke(ctx.Err())
	})
	t.queue.add(func() bool {
		stop()
		return begin()
	})
}

// next counts a collective and returns its signature.
func (t *Comm) next(c *call.Collective, how mode) signature {
	s := sign(c, t.digest, how)
	if c.Sparse() {
		s = signSparse(c, t.digest, how)
	}
	t.count, t.digest = t.count+1, s.digest()
	return s
}

// publish makes our next step visible, and wakes the members that sleep waiting for it.
func (t *Comm) publish(s signature) {
	t.area.publish(s, t.digest)
	// order(flag): see job.Flag.
	if sleepers := &t.area.members[t.group.Rank].sleepers; !sleepers.Empty(t.group.Size()) {
		j := t.job()
		for rank := range sleepers.Below(t.group.Size()) {
			sleepers.Remove(rank)
			j.Member(t.group.WorldRank(rank)).Notify()
		}
	}
}

// Count returns how many collectives the rank has called on the communicator. It reports
// false if one is still in progress.
func (t *Comm) Count() (uint64, bool) {
	if !t.queue.tryAcquire() {
		return 0, false
	}
	defer t.queue.release()
	return t.count, true
}

// Broken reports whether a collective has failed on this rank, after which the
// members' counts mean nothing.
func (t *Comm) Broken() bool { return t.broken.Load() != nil }
