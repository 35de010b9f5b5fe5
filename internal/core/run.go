package core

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

// Run calls body on each rank of a new job of goroutines, which fails when ctx ends, and
// waits for them all. If a rank was the first to fail, the error is a *Failure.
func Run(ctx context.Context, ranks int, o *Options, body func(world *Comm) error) error {
	if err := host.CheckClock(); err != nil {
		return fmt.Errorf("mpi: Run: %w", err)
	}
	j, err := job.Local(job.Config{Ranks: ranks, CPUs: min(host.CPUs(), runtime.GOMAXPROCS(0)), Tuning: o.Tuning, Check: o.Check})
	if err == nil {
		err = coll.CheckTuning(j.Tuning)
	}
	if err != nil {
		return fmt.Errorf("mpi: Run: %w: %w", fault.ErrArgument, err)
	}
	if ctx.Err() != nil {
		return fmt.Errorf("mpi: Run: %w: %w", fault.ErrAborted, fault.WhyEnded(ctx))
	}
	defer context.AfterFunc(ctx, func() { j.Stop(fault.WhyEnded(ctx)) })()
	defer watch(j, o)()

	failures := make([]*Failure, ranks)
	var running sync.WaitGroup
	for i := range ranks {
		m := j.Member(i)
		_ = m.Join() // nobody else has the job
		r := onSharedMemory(ctx, m, o)
		r.exit = func(*Failure) { runtime.Goexit() }
		running.Go(func() {
			hang.Label(ctx, j)
			r.live(body, func(failure *Failure) { failures[i] = failure })
		})
	}
	running.Wait()
	return firstCause(j, failures)
}

// watch reports a stuck job until stop is called.
func watch(j *job.Job, o *Options) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var watcher sync.WaitGroup
	watcher.Go(func() { hang.WatchLeavers(ctx, j) })
	if o.Check {
		watcher.Go(func() { stopDeadlock(ctx, j) })
	}
	if o.OnStuck != nil {
		watcher.Go(func() { hang.Watch(ctx, j, o.StuckAfter, o.OnStuck) })
	}
	return func() {
		cancel()
		watcher.Wait()
	}
}

// firstCause returns what Run does, given how each rank ended.
func firstCause(j *job.Job, failures []*Failure) error {
	first, failed := j.Failure()
	for _, failure := range failures {
		switch {
		case failure == nil:
		case !failed:
			return failure // a clean stop
		case first.Rank == job.Outside:
			return fmt.Errorf("mpi: Run: %w: %w", fault.ErrAborted, j.StopCause())
		case failures[first.Rank] != nil:
			return failures[first.Rank]
		default: // blamed by a peer, or failed by a goroutine that outlived it
			return &Failure{Rank: first.Rank, Code: first.Code, Err: fmt.Errorf("%w: %s", fault.ErrAborted, first.Cause)}
		}
	}
	return nil
}
