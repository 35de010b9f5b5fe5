//go:build linux

package launcher

import (
	"context"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/tools/hang"
)

const (
	// tick is how often we poll for events that come with no SIGCHLD.
	tick = 100 * time.Millisecond
	// After a failure the ranks have termDelay to return from their failed
	// calls, and are killed at killDelay. With the time that it can take to
	// notice, the job ends within a second.
	termDelay = 250 * time.Millisecond
	killDelay = 500 * time.Millisecond
	// stuckAfter is how long every rank must be blocked before we say so.
	stuckAfter = 10 * time.Second
)

// supervise starts the ranks, and returns when the last has ended.
func (a *attempt) supervise(ctx context.Context) {
	stuck, deadlocked, stopWatching := a.watch()
	defer stopWatching()
	exits, stopExits := notifyExits()
	defer stopExits()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	always := make(chan struct{})
	close(always)

	for canceled := ctx.Done(); ; {
		a.commitWhenAccepted()
		var startNext <-chan struct{}
		exited := exits
		if len(a.ranks) < a.config.Ranks && a.verdict == nil && a.signal == 0 {
			if startNext = always; a.Debug != nil {
				exited = nil // the debugger starts even if an earlier rank fails at once
			}
		} else if !slices.ContainsFunc(a.ranks, func(r *rank) bool { return !r.over }) {
			break
		}
		select {
		case <-startNext:
			if err := a.startNext(); err != nil {
				a.abort(err)
			}
		case <-exited:
			a.tendConsole()
			a.collect()
		case <-ticker.C:
			a.tendConsole()
			if a.streams.followScreens() {
				a.signalAll(unix.SIGWINCH)
			}
			a.inspect()
			a.checkTerm()
			a.warnIfUnused()
		case sig := <-a.Signals:
			a.relaySignal(sig.(syscall.Signal))
		case report := <-stuck:
			a.streams.remark("every rank has been blocked for %v with nothing in flight; still waiting\n%s", stuckAfter, report)
		case report := <-deadlocked:
			a.streams.remark("every rank is blocked with nothing in flight\n%s", report)
			a.abort(errorf(ExitFailure, job.Outside, "deadlock"))
		case <-a.timeout:
			a.timeOut()
		case <-canceled:
			canceled, a.toldToEnd = nil, true
			a.abort(errorf(ExitFailure, job.Outside, "the job was canceled: %w", context.Cause(ctx)))
		case err := <-a.streams.broken:
			a.abort(outputError(err))
		case err := <-a.streams.unreadable:
			a.abort(errorf(ExitFailure, job.Outside, "cannot read the ranks' input: %w", err))
		case <-a.termAt:
			a.signalRanks(unix.SIGTERM)
		case <-a.killAt:
			a.kill()
		}
	}
	if a.inspect(); a.verdict != nil || a.signal != 0 {
		a.console.restoreModes()
	}
	switch {
	case len(a.ranks) < a.config.Ranks:
		a.decide(signalError(a.signal))
	case slices.ContainsFunc(a.ranks, (*rank).stoppedCleanly):
		var change string
		if a.CheckpointFrom != 0 {
			change = " without --ckpt-from"
		}
		a.decide(errorf(ExitStopped, job.Outside, "stopped after a checkpoint; run the same command%s to go on", change))
	}
}

// watch sends a report each time that the job is stuck or, under Check,
// deadlocked, until it is stopped.
func (a *attempt) watch() (stuck, deadlocked <-chan string, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	sendTo := func(reports chan<- string) func(string) {
		return func(report string) {
			select {
			case reports <- report:
			case <-ctx.Done():
			}
		}
	}
	stucks, deadlocks := make(chan string), make(chan string)
	var watchers sync.WaitGroup
	if a.Debug == nil {
		watchers.Go(func() { hang.Watch(ctx, a.job, stuckAfter, sendTo(stucks)) })
		watchers.Go(func() { hang.WatchLeavers(ctx, a.job) })
	}
	if a.Debug == nil && a.Check {
		watchers.Go(func() { hang.WatchDeadlock(ctx, a.job, sendTo(deadlocks)) })
	}
	return stucks, deadlocks, func() {
		cancel()
		watchers.Wait()
	}
}

func (a *attempt) timeOut() {
	a.toldToEnd = true
	if a.verdict != nil || a.signal != 0 {
		return
	}
	if a.anyJoined() {
		a.streams.remark("the ranks when the time ran out:\n%s", hang.Describe(a.job))
	}
	a.decide(a.timeoutError())
	a.job.Fail(job.Outside)
	a.termAt, a.killAt = time.After(min(termDelay, a.Grace)), time.After(a.Grace)
}

// collect examines the ranks whose children have just ended.
func (a *attempt) collect() {
	for _, r := range a.ranks {
		if r.exit == nil {
			if r.exit = r.child.exit(); r.exit != nil {
				a.examine(r)
			}
		}
	}
}

// inspect polls for what comes with no SIGCHLD: a failure that a rank has recorded in
// the segment, and the end of a process inside a wrapper.
func (a *attempt) inspect() {
	a.adoptFailure()
	for _, r := range a.ranks {
		if r.identify(); r.inner != nil || !r.innerEnded.IsZero() {
			a.examine(r)
		}
	}
	if r := a.neverJoined; r != nil && a.verdict == nil && a.signal == 0 && a.anyJoined() {
		a.blame(r, ExitFailure, "exited without joining the job, which other ranks have joined")
	}
}

func (a *attempt) anyJoined() bool {
	return slices.ContainsFunc(a.ranks, func(r *rank) bool { return r.State() != job.Absent })
}

// examine decides whether a rank has failed or is over, after one of its processes
// may have ended.
func (a *attempt) examine(r *rank) {
	if r.over {
		return
	}
	r.poll()
	r.identify()
	if code, cause := r.failure(a.signal); code != 0 && !a.outlivesWrapper(r) {
		a.blame(r, code, cause)
	}
	if r.over = r.exit != nil && r.inner == nil; !r.over {
		r.signalSparedWrapper()
	} else if a.neverJoined == nil && r.State() == job.Absent {
		a.neverJoined = r
	}
}
