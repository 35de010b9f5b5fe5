package coll

import (
	"cmp"
	"context"
	"iter"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
)

// A run is a collective in progress that needs no schedule. Its methods are the steps that algorithms
// through the segment are written in. The first failure is kept in err, and every later
// step does nothing and reports false.
type run struct {
	operation
	buffersOf  []memberBuffers
	posted     []posted
	err        error
	choices    [call.Kinds]choice
	resumables [call.Kinds]choice // the same, for nonblocking calls
	spins      bool               // a wait begins with a spin
	resumption
}

func (x *run) do(ctx context.Context, name string, c *call.Collective) error {
	t := x.comm
	x.resumes, x.spins = false, true
	// With checks on, no rank leaves before it has compared with all.
	if x.open(ctx, name, c, blocking) && (!t.policy.check || t.area == nil || x.barrier()) {
		last := &x.choices[x.Kind]
		if x.Layout != nil {
			last = &choice{}
		}
		if last.typ != x.Type || last.block != x.Block {
			*last = choice{t.policy.pick(&x.Collective, t.area, nil), x.Type, x.Block}
		}
		x.follow(last.algorithm)
	}
	return x.close(ctx)
}

// open counts a collective, and reports whether it may begin.
func (x *run) open(ctx context.Context, name string, c *call.Collective, how mode) bool {
	t := x.comm
	x.Set(c)
	x.message.Name, x.message.Ctx = name, ctx
	x.signature = t.next(c, how)
	if x.err = nil; ctx != nil || !t.healthy() {
		x.err = t.refusal(&x.message)
	}
	return x.err == nil
}

// close returns the collective's result.
func (x *run) close(ctx context.Context) error {
	if x.err != nil {
		x.err = x.explain(x.err)
		x.comm.revoke(x.err)
		x.message.Ctx = ctx // which an algorithm may have dropped
		x.err = finalError(&x.message, x.err)
	}
	x.Send, x.Recv, x.Grow, x.Layout = nil, nil, nil, nil
	return x.err
}

// A choice caches the algorithm that was last picked for a kind of collective. Nothing
// else that pick depends on changes while the communicator has its area.
type choice struct {
	*algorithm
	typ   *datatype.Type
	block int
}

func (x *run) follow(a *algorithm) {
	switch {
	case a.segment == nil:
		x.schedule(a.messages)
	case x.Op == call.UserOp:
		x.err = cmp.Or(x.attempt(func() { a.segment(x) }), x.err)
	default:
		a.segment(x)
	}
}

// schedule builds a schedule and runs it to its end.
func (x *run) schedule(build func(*schedule)) {
	s := x.comm.newSchedule(&x.message, &x.Collective, false)
	r := s.request
	s.open(x.signature)
	s.agree(build)
	for s.launch(); ; s.proceed(true) {
		if _, x.err = x.comm.pool.WaitIn(r, x.message.Name); x.err != errCallersTurn { //nolint:errorlint // it is never wrapped
			return
		}
		s.request, s.complete = x.comm.pool.Begin(progress.General{Ctx: x.message.Ctx})
		r = s.request
	}
}

// reserve waits for room for the n bytes of our next step, and returns it. The others'
// data for the latest step can still be read until we publish.
func (x *run) reserve(n int) ([]byte, bool) {
	a := x.comm.area
	for x.err == nil && !a.hasRoom(n) {
		if member, step, d := a.advanceMinStep(n); d != nil {
			x.err = x.mismatch(d)
		} else if f := a.flag(member, step); step != 0 && (!x.spins || !x.comm.engine.Spin(f.Word, f.Want)) {
			x.await(member, step)
		}
	}
	return a.data(x.rank, a.step+1, n), x.err == nil
}

func (x *run) publish() { x.comm.publish(x.signature) }

// put publishes our next step, with a copy of data.
func (x *run) put(data []byte) bool {
	if a := x.comm.area; x.err != nil || !a.hasRoom(len(data)) {
		if _, ok := x.reserve(len(data)); !ok {
			return false
		}
	}
	if a := x.comm.area; len(data) != 0 {
		overlay.Copy(a.data(x.rank, a.step+1, len(data)), data)
	}
	x.publish()
	return true
}

func (x *run) await(member int, step int64) {
	x.flag, x.message.Peer = x.comm.area.flag(member, step), member
	if x.err = errWouldBlock; !x.resumes {
		x.err = x.comm.engine.Await(&x.message, &x.flag)
		x.flag = job.Flag{} // or it would keep a freed area alive
	}
}

// waitFor waits until a member has published our latest step, and checks its signature.
func (x *run) waitFor(member int) bool {
	a := x.comm.area
	theirs := a.slot(member, a.step)
	// order(post): Spin loads the stamp, as area.published does.
	if x.err == nil && (!x.spins || !x.comm.engine.Spin(&theirs.stamp, uint64(a.step)<<hashBits)) {
		x.waitSlowly(member)
	}
	if x.err != nil {
		return false
	}
	if theirs.signature == x.signature {
		a.learnMinStep(theirs)
	} else if d := a.compare(member, x.signature); d != nil {
		x.err = x.mismatch(d)
	}
	return x.err == nil
}

func (x *run) waitSlowly(member int) {
	for a := x.comm.area; x.err == nil && !a.published(member, a.step); {
		if latest, d := a.latestStep(member, a.step-1); d != nil {
			x.err = x.mismatch(d)
		} else {
			x.await(member, latest+1)
		}
	}
}

// waitBelow waits for every member whose rank is below n.
func (x *run) waitBelow(n int) bool {
	for member := range n {
		if member != x.rank && !x.waitFor(member) {
			return false
		}
	}
	x.waitedBelow(n)
	return true
}

// waitedBelow follows a wait for the first n members.
func (x *run) waitedBelow(n int) {
	if n == x.ranks {
		x.comm.area.noteAllPublished(x.Block)
	}
}

func (x *run) waitAll() bool { return x.waitBelow(x.ranks) }

// barrier is a step without data in which every member waits for every other.
func (x *run) barrier() bool { return x.put(nil) && x.waitAll() }

// data returns the n bytes of a member's latest step. The caller must have waited for
// it.
func (x *run) data(member, n int) []byte {
	a := x.comm.area
	return a.data(member, a.step, n)
}

// spans cuts total bytes into pieces, and stops early if a step fails. A total of zero
// still gives one piece, so that every collective has a step in which to compare
// signatures.
func (x *run) spans(total, piece int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for off := 0; yield(span{off, min(piece, total-off)}) && x.err == nil && off+piece < total; {
			off += piece
		}
	}
}

// elements returns how many bytes of whole elements to move in each step, if a buffer is
// divided into the given number of shares.
func (x *run) elements(shares int) int {
	if chunk := x.comm.area.chunk; shares > 1 || x.Block > chunk {
		return chunk / shares / x.Type.Size * x.Type.Size
	}
	return x.Block
}
