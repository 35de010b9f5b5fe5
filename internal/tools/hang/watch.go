package hang

import (
	"context"
	"slices"
	"time"

	"github.com/shmrun/shmrun/internal/job"
)

// deadlockAfter is how long a checked job may be stuck before it is ended. With
// the time that it takes to notice and to end, that is within five seconds.
const deadlockAfter = 4 * time.Second

// samples is how many times a job is sampled before it counts as stuck. Counting samples
// instead of time leaves out any period in which the watcher was suspended.
const samples = 20

// Watch calls stuck with the job's description once each time that every
// unfinished rank has been blocked, with nothing in flight, for the given time.
// It returns when ctx ends or the job fails.
func Watch(ctx context.Context, j *job.Job, after time.Duration, stuck func(report string)) {
	watch(ctx, j, after, func() bool { return false }, stuck)
}

// WatchDeadlock is a Watch for a job that is to be ended, so it also requires
// that none of the job's goroutines is [Busy], and that no wait may end by itself.
func WatchDeadlock(ctx context.Context, j *job.Job, stuck func(report string)) {
	watch(ctx, j, deadlockAfter, func() bool { return mayMove(j, collect(j)) }, stuck)
}

// WatchLeavers ends a deadlock in which a rank is blocked in a deferred call as it
// returns or panics, by making that call fail. It acts sooner than WatchDeadlock, whose
// report would hide the rank's own error. It returns when ctx ends or the job fails.
func WatchLeavers(ctx context.Context, j *job.Job) {
	var leavers []int
	watch(ctx, j, deadlockAfter/2, func() bool {
		ranks := collect(j)
		leavers = nil
		for rank, s := range ranks {
			if slices.ContainsFunc(s.Blocked, func(b job.Blocked) bool { return b.Leaving }) {
				leavers = append(leavers, rank)
			}
		}
		return leavers != nil && mayMove(j, ranks)
	}, func(string) {
		for _, rank := range leavers {
			j.Member(rank).Release()
		}
	})
}

// mayMove reports whether a job whose ranks all sleep may yet go on by itself.
func mayMove(j *job.Job, ranks []rankState) bool {
	return slices.ContainsFunc(ranks, func(s rankState) bool { return s.Busy || s.Reading || s.MayEnd || s.live() && !s.answered }) ||
		j.InProcess() && Busy(j)
}

func watch(ctx context.Context, j *job.Job, after time.Duration, busy func() bool, stuck func(report string)) {
	ticker := time.NewTicker(max(after/samples, time.Millisecond))
	defer ticker.Stop()
	var last sleepState
	for same := 0; !j.Failed(); {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now := sample(j)
		// busy is asked twice, since one sample may catch a goroutine between two tasks.
		if same++; now != last || now.sleepers == 0 || (same == samples/2 || same == samples) && busy() {
			last, same = now, 0
		} else if same == samples {
			if report := Describe(j); sample(j) == now && ctx.Err() == nil && !j.Failed() {
				stuck(report)
			}
		}
	}
}

// A sleepState sums up a job whose unfinished ranks all sleep, and is zero for any
// other. Each rank's count of sleeps only grows, so two equal states mean that no rank
// woke in between.
type sleepState struct {
	sleepers int
	sleeps   uint64
}

// AllBlocked reports whether every rank that has not finished is asleep in a call.
func AllBlocked(j *job.Job) bool { return sample(j).sleepers != 0 }

func sample(j *job.Job) (s sleepState) {
	for rank := range j.Config.Ranks {
		m := j.Member(rank)
		if m.State() == job.Finished {
			continue
		}
		sleeping, sleeps := m.Sleeping()
		if !sleeping {
			return sleepState{}
		}
		s.sleepers++
		s.sleeps += sleeps
	}
	return s
}
