package pml

import (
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
