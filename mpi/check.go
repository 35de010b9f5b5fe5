package mpi

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/tools/check"
	"github.com/shmrun/shmrun/internal/tools/hang"
	"github.com/shmrun/shmrun/pml"
)

// Check looks for mistakes at the cost of speed, as shmrun --check does. Sends
// wait for their receives, and collectives compare their arguments with every
// rank's. The job fails, naming the call's file and line, if a request is never
// waited for, a message is never received, or a send buffer changes in flight.
// It fails as a deadlock once every rank has been blocked for four seconds, and
// no goroutine that a rank started is computing, in time.Sleep or doing I/O.
//
// If one rank gives Check to Main or Init, all must.
func Check() Option {
	return Option{func(o *options) { o.check = true }}
}

// A checkedLink looks for what a rank has left undone as it finishes.
type checkedLink struct {
	link
	rank      *rank
	succeeded bool // a rank that fails or is stopped may leave anything behind
}

// check makes the rank's checker, and returns its wrapper.
func (r *rank) check() func(pml.Transport) pml.Transport {
	l := &checkedLink{link: r.link, rank: r}
	r.link = l
	r.checker = check.New(r.Pool, func(f *check.Findings) {
		r.failAloud(f.Headline(), f.List(fmt.Sprintf("rank %d: ", r.world.Rank())))
	})
	r.onExit(func(outcome error) error {
		l.succeeded = outcome == nil && r.ctx.Err() == nil
		return nil
	})
	return r.checker.Wrap
}

func (l *checkedLink) finish() error {
	if !l.succeeded {
		return l.link.finish()
	}
	err := l.rank.checker.Finish(l.link.finish)
	if failure := l.rank.failure.Load(); failure != nil {
		return failure.Err
	}
	return err
}

// failAloud fails the rank for a cause with many lines of detail. A launcher
// shows only one line, so under one the detail goes to standard error.
func (r *rank) failAloud(headline, detail string) {
	if r.failure.Load() != nil {
		return
	}
	if r.Engine != nil && r.Engine.Member().Job().InProcess() {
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
func (r *rank) watchDeadlock(m *job.Member) {
	hang.WatchDeadlock(r.ctx, m.Job(), func(report string) {
		for rank := range m.Rank() {
			if m.Job().Member(rank).State() != job.Finished {
				return // that rank reports it
			}
		}
		r.failAloud("deadlock", report)
	})
}
