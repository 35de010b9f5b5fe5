package coll

import (
	"errors"

	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/request"
)

// A phase is a part of what an algorithm does for each span. It makes all its waits before it
// changes anything, so it can be given up at a wait and tried again. That lets a nonblocking
// call follow the same algorithm as a blocking one, with no schedule and no allocation.
type phase func(*run, span)

// errWouldBlock ends a phase at a wait. Like any failure, it makes the later steps do nothing.
var errWouldBlock = errors.New("the phase is to be tried again")

// A resumption is how far a nonblocking run has come.
type resumption struct {
	resumes bool // the run is nonblocking
	pairs   bool // and is a flatReduce of two small operands
	phases  []phase
	phase   int
	off     int             // of the span
	flag    job.Flag        // that it waits for
	request request.Request // null until it first has to wait
	resumed func(request.Status, error)
}

// phasesOf returns the phases that a nonblocking collective is to follow, or nil if it takes a
// schedule. It is called at the front of the queue.
func (t *Comm) phasesOf(c *call.Collective) []phase {
	if t.area == nil || t.policy.check || c.Op == call.UserOp || c.Layout != nil {
		return nil
	}
	last := &t.run.resumables[c.Kind]
	if last.typ != c.Type || last.block != c.Block {
		*last = choice{t.policy.pick(c, t.area, &directly), c.Type, c.Block}
	}
	return last.phases
}

// begin runs a nonblocking collective until it must wait, and returns its request. That is r,
// unless r is null. If the collective is over, the caller must release the queue.
func (x *run) begin(m *call.Message, c *call.Collective, phases []phase, r request.Request) (_ request.Request, over bool) {
	// Among more ranks than CPUs a spin is a yield, which would hold up the caller's own work.
	x.resumes, x.spins, x.phases = true, !x.comm.policy.crowded, phases
	x.open(m.Ctx, m.Name, c, nonblocking)
	x.pairs = &phases[0] == &flatPhases[0] && x.isPair()
	return x.proceed(m, r)
}

// proceed is the part of begin that follows the counting of the collective.
func (x *run) proceed(m *call.Message, r request.Request) (_ request.Request, over bool) {
	x.phase, x.off = 0, 0
	pool := x.comm.pool
	if x.pairs && r == (request.Request{}) && x.put(x.Send) {
		// This is flatReduce's short path. The request is made while the operand travels.
		done := pool.Completed(noStatus, nil)
		if x.foldPair(); x.err == nil {
			x.Send, x.Recv = nil, nil
			return done, true
		}
		done.Free()
		x.phase = 1
	}
	if x.advance() {
		if r == (request.Request{}) {
			return pool.Completed(noStatus, x.close(m.Ctx)), true
		}
		pool.Finish(r, x.close(m.Ctx))
		return r, true
	}
	if r == (request.Request{}) {
		r = pool.Open(x.general())
	}
	x.request = r
	x.suspend()
	return r, false
}

var noStatus = request.Status{Source: request.AnySource, Tag: request.AnyTag}

var (
	inBackground = progress.General{Background: true}
	inWaits      = progress.General{}
)

// general describes the request of a run that must wait. Once the run has published its last
// step nobody else depends on it, so it need not advance until the program waits.
func (x *run) general() *progress.General {
	g := &inBackground
	if x.phase == len(x.phases)-1 && x.off+x.elements(1) >= x.Block {
		g = &inWaits
	}
	if x.message.Ctx != nil {
		g = &progress.General{Background: true, Ctx: x.message.Ctx}
	}
	return g
}

// advance follows the phases until one must wait, and reports whether the collective is over.
func (x *run) advance() (over bool) {
	for x.err == nil {
		piece := x.elements(1)
		if x.phases[x.phase](x, span{x.off, min(piece, x.Block-x.off)}); x.err != nil {
			break
		}
		if x.phase++; x.phase == len(x.phases) {
			if x.phase, x.off = 0, x.off+piece; x.off >= x.Block {
				break
			}
		}
	}
	return x.err != errWouldBlock //nolint:errorlint // it is never wrapped
}

// suspend has the run resumed when its flag is raised. That may be at once, and on any goroutine.
func (x *run) suspend() {
	watch := x.comm.engine.Watch(&x.message, &x.flag)
	x.flag = job.Flag{} // or it would keep a freed area alive
	x.comm.pool.Absorb(x.request, watch, x.resumed)
}

func (x *run) resume(_ request.Status, err error) {
	if x.err = err; !x.advance() {
		x.suspend()
		return
	}
	// Release the queue first, so that a caller who sees the completion finds it free.
	t, r := x.comm, x.request
	err = x.close(x.message.Ctx)
	t.queue.release()
	t.pool.Finish(r, err)
}
