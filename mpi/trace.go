package mpi

import (
	"fmt"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/trace"
	"github.com/shmrun/shmrun/pml"
)

// recorderFor starts a rank's part of the trace, if its launcher wants one.
func recorderFor(m *job.Member) (*trace.Recorder, error) {
	config := m.Job().Config
	if config.TraceDir == "" {
		return nil, nil
	}
	recorder, err := trace.NewRecorder(config.TraceDir, m.Rank(), config.Ranks)
	if err != nil {
		return nil, fmt.Errorf("cannot record a trace: %w", err)
	}
	return recorder, nil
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
