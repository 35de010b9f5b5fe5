package mpitest

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/tools/hang"
	"github.com/shmrun/shmrun/mpi"
)

// startGoroutines is the starter of goroutine ranks.
func startGoroutines(tr *trial) (outcome, error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(tr.t.Context()))
	defer cancel()
	log := &journal{out: tr.t.Output()}
	var running atomic.Pointer[job.Job]
	done := make(chan error, 1)
	go func() {
		done <- mpi.RunContext(ctx, tr.ranks, func(world *mpi.Comm) error {
			running.Store((*core.Comm)(world).Owner().Job())
			tr.play(world, log, log.record)
			return nil
		}, append([]mpi.Option{mpi.Tune(tr.tuning)}, tr.options...)...)
	}()
	select {
	case err := <-done:
		return log.close(), err
	case <-time.After(tr.timeout):
	}

	if j := running.Load(); j != nil {
		fmt.Fprintf(log, "the ranks when the time ran out:\n%s", hang.Describe(j))
	}
	cancel()
	select {
	case <-done: // its error only says that we ended the job
	case <-time.After(grace):
		fmt.Fprintln(log, "some ranks are busy outside package mpi, and have been left running")
	}
	return log.close() &^ ended, fmt.Errorf("timed out after %v", tr.timeout)
}

// A journal takes what goroutine ranks report. Once closed it drops everything,
// because a rank that is left running must not write to a test that has ended.
type journal struct {
	mu      sync.Mutex
	out     io.Writer
	outcome outcome
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.out.Write(p)
}

func (j *journal) record(o outcome) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.outcome |= o
}

func (j *journal) close() outcome {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.out = io.Discard
	return j.outcome
}
