package coll

import (
	"context"
	"errors"
	"sync"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/fault"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/pml"
	"github.com/shmrun/shmrun/request"
)

// A Base is what all of one rank's teams run on.
type Base struct {
	Transport pml.Transport // below any wrappers
	Pool      *request.Pool
	Engine    *pml.Engine // the same transport, if it is shared memory
}

// A Team runs the collectives of one communicator on one rank. Its methods are
// safe from any goroutine, and collectives match in the order of the calls.
type Team struct {
	Base
	group  *call.Group
	policy policy
	board  *board
	ref    job.Ref

	// Whose turn it is. The fields after these are that one's.
	claims atomic.Int32 // collectives that have begun and not ended
	mu     sync.Mutex
	line   []func() // those of them that wait
	broken atomic.Pointer[error]

	seq     uint64
	run     run
	folder  folder
	scratch []byte
}

// NewBoard allocates a board for a group of the given size, to be given to each
// member's NewTeam. It returns zero if there is no room.
func (b Base) NewBoard(members int) job.Ref {
	if b.Engine == nil {
		return 0
	}
	j := b.Engine.Member().Job()
	ref, _, _ := j.Heap().Alloc(boardSize(members, j.Tuning.Chunk), false)
	return ref
}

// NewWorld returns the team of the group of all ranks.
func (b Base) NewWorld(g *call.Group) *Team {
	if b.Engine == nil {
		return b.NewTeam(g, 0)
	}
	j := b.Engine.Member().Job()
	return b.NewTeam(g, j.WorldBoard(boardSize(g.Size(), j.Tuning.Chunk)))
}

// NewTeam returns the team of a group. Without a board it uses only messages.
func (b Base) NewTeam(g *call.Group, ref job.Ref) *Team {
	t := &Team{Base: b, group: g, ref: ref, policy: policy{ranks: g.Size()}}
	t.run.team = t
	if b.Engine == nil {
		return t
	}
	j := b.Engine.Member().Job()
	t.policy.adopt(j)
	if mem := j.Heap().Resolve(ref, boardSize(g.Size(), j.Tuning.Chunk)); mem != nil {
		t.board = newBoard(mem, g.Rank, g.Size(), j.Tuning.Chunk)
	}
	return t
}

// Do runs a collective. Of m it uses the name, group and context.
func (t *Team) Do(m *call.Message, c *call.Collective) error {
	if !t.claims.CompareAndSwap(0, 1) {
		turn, grant := t.Pool.Begin(request.General{})
		t.enqueue(m.Ctx, func() { grant(request.Status{}, nil) })
		_ = t.await(turn, m.Name) // it is granted with no error
	}
	err := t.run.do(m, c)
	t.pass()
	return err
}

func (t *Team) await(r request.Request, name string) (err error) {
	t.Pool.Lock()
	defer t.Pool.Unlock()
	_, err = t.Pool.Await(r, name)
	return err
}

// Start begins a collective, which borrows c's buffers until it completes.
func (t *Team) Start(m *call.Message, c *call.Collective) request.Request {
	r := t.start(m, c, nonblocking)
	if t.Engine != nil {
		t.Engine.NoteCollective(m, r)
	}
	return r
}

// Refuse stands in the sequence for a collective that had a bad argument. It
// does not wait: if the others did not refuse too, they find out, or we do later.
func (t *Team) Refuse(name string) {
	t.start(&call.Message{Name: name, Group: t.group}, &call.Collective{}, refused).Free()
}

func (t *Team) start(m *call.Message, c *call.Collective, how mode) request.Request {
	s := t.newSchedule(m, c, true)
	r := s.request
	t.enqueue(m.Ctx, func() {
		s.open(t.next(&s.Collective, how))
		s.ended = t.pass
		if err := t.refusal(&s.message); err != nil {
			s.fail(err)
		} else if how == refused {
			s.agree(func(*schedule) {})
		} else {
			s.agree(t.policy.pick(&s.Collective, nil, nil).messages)
		}
		s.advance()
	})
	return r
}

// Free gives up the board once the collectives that have begun have ended.
func (t *Team) Free() {
	t.enqueue(nil, func() { //nolint:staticcheck // a nil context is how a Message says that it has none
		t.mu.Lock()
		b := t.board
		t.board = nil
		t.mu.Unlock()
		if b != nil && int(b.header.left.Add(1)) == len(b.stations) {
			// Nobody could act on a failure, which loses only the board's memory.
			_ = t.heap().Free(t.ref, boardSize(len(b.stations), b.chunk))
		}
		t.pass()
	})
}

func (t *Team) heap() job.Heap { return t.Engine.Member().Job().Heap() }

// enqueue calls begin when all earlier collectives have ended. If ctx ends
// first, it breaks the team, which ends them.
func (t *Team) enqueue(ctx context.Context, begin func()) {
	t.mu.Lock()
	if t.claims.Inc() == 1 {
		t.mu.Unlock()
		begin()
		return
	}
	defer t.mu.Unlock()
	stop := func() bool { return true }
	if ctx != nil {
		stop = context.AfterFunc(ctx, func() { t.breakDown(ctx.Err()) })
	}
	t.line = append(t.line, func() {
		stop()
		begin()
	})
}

// pass ends a turn.
func (t *Team) pass() {
	if t.claims.Dec() == 0 {
		return
	}
	t.mu.Lock()
	begin := t.line[0]
	t.line[0], t.line = nil, t.line[1:]
	t.mu.Unlock()
	begin()
}

// next takes the next place in the sequence.
func (t *Team) next(c *call.Collective, how mode) signature {
	t.seq++
	return sign(c, uint16(t.seq), how)
}

// refusal returns why a collective may not begin, if there is a reason.
func (t *Team) refusal(m *call.Message) error {
	if m.Ctx != nil && m.Ctx.Err() != nil {
		return m.Canceled()
	}
	if t.Engine != nil {
		if err := t.Engine.Refusal(m); err != nil {
			return err
		}
	}
	if cause := t.broken.Load(); cause != nil {
		// Not wrapped: the cause's kind belongs to the call that failed.
		return m.Errorf(fault.ErrBroken, "a collective on %s failed: %v", t.group.Name, *cause)
	}
	if t.board != nil {
		if by := t.board.header.broken.Load(); by != 0 {
			return m.Errorf(fault.ErrBroken, "a collective on %s failed on rank %d", t.group.Name, by-1)
		}
	}
	return nil
}

// breakDown makes every member's collectives fail from now on.
func (t *Team) breakDown(cause error) {
	if !t.broken.CompareAndSwap(nil, &cause) || errors.Is(cause, fault.ErrBroken) || t.Engine == nil {
		return
	}
	t.mu.Lock()
	if t.board != nil {
		t.board.header.broken.CompareAndSwap(0, uint32(t.group.Rank)+1)
	}
	t.mu.Unlock()
	t.Engine.Revoke(t.group)
}

// publish posts the next step and wakes those who sleep waiting for it.
func (t *Team) publish(s signature, hash uint64) {
	t.board.publish(s, hash)
	// order(flag): see pml.Flag.
	if sleepers := &t.board.stations[t.group.Rank].sleepers; !sleepers.Empty(t.group.Size()) {
		j := t.Engine.Member().Job()
		for rank := range sleepers.Below(t.group.Size()) {
			sleepers.Remove(rank)
			j.Member(t.group.WorldRank(rank)).Ring()
		}
	}
}

func mismatch(m *call.Message, d *disagreement) error {
	return m.Errorf(fault.ErrMismatch, "%s", d.describe(m.Group))
}
