package mpi

import (
	"fmt"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/tools/trace"
	"github.com/shmrun/shmrun/pml"
)

// recorderFor starts a rank's part of the trace, if its launcher wants one.
func recorderFor(m *job.Member) (*trace.Recorder, error) {
	j := m.Job()
	switch size := j.Config.TraceBytes; size {
	case 0:
		return nil, nil
	case trace.PartSize(j.Config.Ranks):
		return trace.NewRecorder(j.TracePart(m.Rank()), j.Config.Ranks), nil
	default:
		return nil, fmt.Errorf("cannot record a trace in %d bytes; build the launcher and the program from one release", size)
	}
}

// A tracedLink records a rank's finishing.
type tracedLink struct {
	link
	recorder *trace.Recorder
}

func (l tracedLink) finish() error { return l.recorder.Finish(l.link.finish) }

// trace has the recorder see the rank's waits, and returns its wrapper.
func (r *rank) trace(recorder *trace.Recorder) func(pml.Transport) pml.Transport {
	r.link = tracedLink{r.link, recorder}
	r.Pool.Observe(recorder.Waiting)
	return recorder.Wrap
}
