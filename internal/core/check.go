package core

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/tools/check"
	"github.com/shmrun/shmrun/internal/tools/hang"
)

// addChecker puts the checker on the route. As the rank finishes, it looks for what has
// been left undone, unless the rank has failed or been stopped.
func (r *Rank) addChecker() {
	r.checker = check.New(r.route, r.Pool, func(f *check.Findings) {
		r.failAloud(f.Headline(), f.List(fmt.Sprintf("rank %d: ", r.world.Rank())))
	})
	finish := r.close
	r.route = r.checker
	succeeded := false
	r.OnExit(func(outcome error) error {
		succeeded = outcome == nil && r.ctx.Err() == nil
		return nil
	})
	r.close = func() error {
		if !succeeded {
			return finish()
		}
		err := r.checker.Finish(finish)
		if failure := r.failure.Load(); failure != nil {
			return failure.Err
		}
		return err
	}
}

// failAloud fails the rank for a cause with many lines of detail. A launcher
// shows only one line, so under one the detail goes to standard error.
func (r *Rank) failAloud(headline, detail string) {
	if r.failure.Load() != nil {
		return
	}
	if j := r.Job(); j != nil && j.InProcess() {
		headline += "\n" + strings.TrimSuffix(detail, "\n")
	} else {
		fmt.Fprint(os.Stderr, detail)
	}
	r.fail(exitError, errors.New(headline))
}

// stopDeadlock ends a job of goroutines if it deadlocks before ctx ends.
func stopDeadlock(ctx context.Context, j *job.Job) {
	hang.WatchDeadlock(ctx, j, func(report string) {
		j.Stop(fmt.Errorf("deadlock\n%s", strings.TrimSuffix(report, "\n")))
	})
}

// watchDeadlock is for a checked process whose launcher does not watch for a
// deadlock. Every rank does, since any may finish first.
func (r *Rank) watchDeadlock(m *job.Member) {
	hang.WatchDeadlock(r.ctx, m.Job(), func(report string) {
		for rank := range m.Rank() {
			if m.Job().Member(rank).State() != job.Finished {
				return // that rank reports it
			}
		}
		r.failAloud("deadlock", report)
	})
}
