package coll

import (
	"cmp"
	"context"
	"iter"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// A run is a blocking collective in progress, and the steps that algorithms
// through the segment are written in. The first failure sticks: every later
// step does nothing and reports false.
type run struct {
	call.Collective
	team      *Comm
	message   call.Message
	signature signature
	rank      int
	ranks     int
	exposed   []exposure
	requests  []request.Request
	err       error
	choices   [call.Kinds]choice
}

func (x *run) do(ctx context.Context, name string, c *call.Collective) error {
	t := x.team
	x.Set(c)
	x.message.Name, x.message.Ctx = name, ctx
	x.signature = t.next(c, blocking)
	if x.err = nil; ctx != nil || !t.sound() {
		x.err = t.refusal(&x.message)
	}
	// With checks on, no rank leaves before it has compared with all.
	if x.err == nil && (!t.policy.check || t.board == nil || x.meet()) {
		last := &x.choices[x.Kind]
		if last.typ != x.Type || last.block != x.Block {
			*last = choice{t.policy.pick(&x.Collective, t.board, nil), x.Type, x.Block}
		}
		x.follow(last.algorithm)
	}
	if x.err != nil {
		x.err = t.explain(&x.message, x.err)
		t.breakDown(x.err)
		x.message.Ctx = ctx // which an algorithm may have dropped
		x.err = verdict(&x.message, x.err)
	}
	x.Send, x.Recv, x.Grow = nil, nil, nil
	return x.err
}

// A choice is the algorithm that was last picked for a kind of collective. Nothing
// else that a pick depends on changes while the team has its board.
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
		x.err = cmp.Or(attempt(&x.message, func() { a.segment(x) }), x.err)
	default:
		a.segment(x)
	}
}

// schedule runs what build writes down, to its end.
func (x *run) schedule(build func(*schedule)) {
	s := x.team.newSchedule(&x.message, &x.Collective, false)
	r := s.request
	s.open(x.signature)
	s.agree(build)
	if s.advance() {
		s.finish()
	}
	_, x.err = x.team.pool.WaitIn(r, x.message.Name)
}

// claim returns room for the n bytes of our next post. The latest step can still
// be read until publish.
func (x *run) claim(n int) ([]byte, bool) {
	b := x.team.board
	for x.err == nil && !b.roomy(n) {
		if member, step, d := b.survey(n); d != nil {
			x.err = mismatch(&x.message, d)
		} else if f := b.flag(member, step); step != 0 && !x.team.engine.Spin(f.Word, f.Want) {
			x.await(member, step)
		}
	}
	return b.data(x.rank, b.step+1, n), x.err == nil
}

func (x *run) publish() { x.team.publish(x.signature) }

// post takes the next step, with a copy of data.
func (x *run) post(data []byte) bool {
	if b := x.team.board; x.err != nil || !b.roomy(len(data)) {
		if _, ok := x.claim(len(data)); !ok {
			return false
		}
	}
	if b := x.team.board; len(data) != 0 {
		overlay.Copy(b.data(x.rank, b.step+1, len(data)), data)
	}
	x.publish()
	return true
}

func (x *run) await(member int, step int64) {
	flag := x.team.board.flag(member, step)
	x.message.Peer = member
	x.err = x.team.engine.Await(&x.message, &flag)
}

// hear waits for a member's post of our latest step, and checks its signature.
func (x *run) hear(member int) bool {
	b := x.team.board
	theirs := b.slot(member, b.step)
	// order(post): Spin loads the stamp, as board.posted does.
	if x.err == nil && !x.team.engine.Spin(&theirs.stamp, uint64(b.step)<<hashBits) {
		x.waitFor(member)
	}
	if x.err != nil {
		return false
	}
	if theirs.signature == x.signature {
		b.learn(theirs)
	} else if d := b.compare(member, x.signature); d != nil {
		x.err = mismatch(&x.message, d)
	}
	return x.err == nil
}

func (x *run) waitFor(member int) {
	for b := x.team.board; x.err == nil && !b.posted(member, b.step); {
		if latest, d := b.track(member, b.step-1); d != nil {
			x.err = mismatch(&x.message, d)
		} else {
			x.await(member, latest+1)
		}
	}
}

// hearBelow hears the members below n.
func (x *run) hearBelow(n int) bool {
	for member := range n {
		if member != x.rank && !x.hear(member) {
			return false
		}
	}
	x.heardBelow(n)
	return true
}

// heardBelow advances the horizon if that was everyone.
func (x *run) heardBelow(n int) {
	if b := x.team.board; n == x.ranks {
		b.horizon = b.step
	}
}

func (x *run) hearAll() bool { return x.hearBelow(x.ranks) }

// meet is a step in which everyone hears everyone.
func (x *run) meet() bool { return x.post(nil) && x.hearAll() }

// data returns the n bytes that a member, whom we have heard, posted.
func (x *run) data(member, n int) []byte {
	b := x.team.board
	return b.data(member, b.step, n)
}

// spans cuts total bytes into pieces, until a step fails. Even nothing is one
// piece, so that every collective has a step in which to compare signatures.
func (x *run) spans(total, piece int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for off := 0; yield(span{off, min(piece, total-off)}) && x.err == nil && off+piece < total; {
			off += piece
		}
	}
}

// elements returns as many whole elements as fit a buffer's share, in bytes.
func (x *run) elements(shares int) int {
	if chunk := x.team.board.chunk; shares > 1 || x.Block > chunk {
		return chunk / shares / x.Type.Size * x.Type.Size
	}
	return x.Block
}
