package mpi

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/tools/hang"
)

// Run calls f on each rank of a new job of up to 1,024 goroutines, and waits for
// them all. It never exits the process.
//
// A rank's error, panic, runtime.Goexit or Abort makes the others' calls fail
// with ErrAborted, and Run returns that first cause as a *RankError. Once it has
// returned, nothing touches a user's buffer. Concurrent Runs share nothing,
// install no signal handlers and ignore the SHMRUN_ variables.
func Run(ranks int, f func(world *Comm) error, opts ...Option) error {
	return RunContext(context.Background(), ranks, f, opts...)
}

// RunContext is Run for a job that fails when ctx ends. Its ranks' calls, and
// RunContext itself, then return errors that wrap ErrAborted and the context's.
// The ranks' contexts have ctx's values.
func RunContext(ctx context.Context, ranks int, f func(world *Comm) error, opts ...Option) error {
	if err := host.CheckClock(); err != nil {
		return fmt.Errorf("mpi: Run: %w", err)
	}
	o := gather(opts)
	j, err := job.Local(job.Config{Ranks: ranks, CPUs: min(host.CPUs(), runtime.GOMAXPROCS(0)), Tuning: o.tuning, Check: o.check})
	if err == nil {
		err = coll.CheckTuning(j.Tuning)
	}
	if err != nil {
		return fmt.Errorf("mpi: Run: %w: %w", ErrArgument, err)
	}
	if ctx.Err() != nil {
		return fmt.Errorf("mpi: Run: %w: %w", ErrAborted, fault.WhyEnded(ctx))
	}
	defer context.AfterFunc(ctx, func() { j.Stop(fault.WhyEnded(ctx)) })()
	defer watch(j, o)()

	failures := make([]*RankError, ranks)
	var running sync.WaitGroup
	for i := range ranks {
		m := j.Member(i)
		_ = m.Join() // nobody else has the job
		r := newRank(ctx, m, o)
		r.leave = func(*RankError) { runtime.Goexit() }
		running.Go(func() {
			hang.Enlist(ctx, j)
			r.live(f, func(failure *RankError) { failures[i] = failure })
		})
	}
	running.Wait()
	return firstCause(j, failures)
}

// watch reports a stuck job until stop is called.
func watch(j *job.Job, o *options) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var watcher sync.WaitGroup
	watcher.Go(func() { hang.WatchLeavers(ctx, j) })
	if o.check {
		watcher.Go(func() { stopDeadlock(ctx, j) })
	}
	if o.onStuck != nil {
		watcher.Go(func() { hang.Watch(ctx, j, o.stuckAfter, o.onStuck) })
	}
	return func() {
		cancel()
		watcher.Wait()
	}
}

// firstCause returns what Run does, given how each rank ended.
func firstCause(j *job.Job, failures []*RankError) error {
	first, failed := j.Failure()
	for _, failure := range failures {
		switch {
		case failure == nil:
		case !failed:
			return failure // a clean stop
		case first.Rank == job.Outside:
			return fmt.Errorf("mpi: Run: %w: %w", ErrAborted, j.StopCause())
		case failures[first.Rank] != nil:
			return failures[first.Rank]
		default: // blamed by a peer, or failed by a goroutine that outlived it
			return &RankError{Rank: first.Rank, Code: first.Code, Err: fmt.Errorf("%w: %s", ErrAborted, first.Cause)}
		}
	}
	return nil
}
