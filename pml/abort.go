package pml

import (
	"fmt"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
)

// Running reports that the job has not failed and the rank is not finishing.
func (e *Engine) Running() bool { return !e.job.Failed() && e.self.State() < job.Finishing }

// Refusal returns why the rank can start nothing at all, if there is a reason.
// While there is none it takes no lock.
func (e *Engine) Refusal(m *call.Message) error {
	if e.Running() {
		return nil
	}
	e.pool.Lock()
	defer e.pool.Unlock()
	if e.job.Failed() {
		e.abort()
	}
	return e.refusal(m)
}

// refusal returns why an operation may not begin, if there is a reason.
func (e *Engine) refusal(m *call.Message) error {
	switch {
	case e.failure != nil:
		return m.Errorf(fault.ErrAborted, "%w", e.failure)
	case e.closing:
		return m.Errorf(fault.ErrArgument, "the rank has called Finalize")
	case m.Lane == call.CollectiveLane:
		if r, ok := e.revoked[m.Context()]; ok {
			return r.errorFor(m)
		}
	}
	return nil
}

// abort fails every operation, because the job has failed.
func (e *Engine) abort() {
	if e.failure != nil {
		return
	}
	e.stopped = stoppedBit
	switch f, _ := e.job.Failure(); {
	case f.Rank == job.Outside:
		e.failure = e.job.StopCause()
	case f.Cause == "":
		e.failure = fmt.Errorf("rank %d failed", f.Rank)
	default:
		e.failure = fmt.Errorf("rank %d failed: %s", f.Rank, f.Cause)
	}
	for _, p := range e.known {
		if p.unmatched+p.transfers != 0 { // it has the address of a buffer of ours
			p.member.Quiesce()
		}
	}
	err := fmt.Errorf("mpi: rank %d: %w: %w", e.rank, fault.ErrAborted, e.failure)
	e.onFail(err) // first, so that whoever sees a call fail finds the context ended
	for o := range e.pending() {
		e.fail(o, o.Errorf(fault.ErrAborted, "%w", e.failure))
	}
	if e.condition != nil {
		e.checkCondition()
	}
	e.pool.Abort(err)
}

// Fail implements call.Base.
func (e *Engine) Fail(code int, cause string) {
	if !e.job.Failed() {
		e.self.Record(code, cause)
		e.job.Fail(e.rank)
	}
}

// corrupt fails the job because of what a peer wrote. Our own operations end when we
// next handle events, as on every other rank, so callers need only return.
func (e *Engine) corrupt(p *peer, format string, args ...any) {
	p.member.Record(1, fmt.Sprintf("wrote nonsense to rank %d: %s", e.rank, fmt.Sprintf(format, args...)))
	e.job.Fail(p.rank)
}

// abortError returns the named call's error if the job has failed, or else nil.
func (e *Engine) abortError(name string) error {
	if e.failure == nil {
		return nil
	}
	return fault.New(fault.ErrAborted, e.rank, name, "%w", e.failure)
}
