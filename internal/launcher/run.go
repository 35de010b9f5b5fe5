//go:build linux

package launcher

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/shmrun/shmrun/internal/job"
)

// Unavailable is why this system cannot run ranks as processes. It is nil on Linux.
var Unavailable error

// A launcher is what lasts through all the attempts at a job.
type launcher struct {
	*plan
	streams *streams
	started time.Time
	timeout <-chan time.Time

	restarts   int       // the attempts before the latest
	attempted  time.Time // when the latest attempt began
	saidUnused bool      // we have warned that the program takes no checkpoints
}

// Run runs a job to its end, and returns nil if every rank succeeded. It prints
// no error itself; see [ExitCode]. If ctx ends, so does the job, within a
// second. No process is left when it returns. Concurrent calls share nothing.
func Run(ctx context.Context, spec Spec) error {
	// Children get their parent-death signal when the thread that forked them
	// exits, and inherit that thread's affinity.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	l, err := newLauncher(spec)
	if err != nil {
		return err
	}
	defer l.streams.close()
	var lineage job.Lineage // of the last attempt that locked a checkpoint directory
	for ; ; l.restarts++ {
		a, err := l.newAttempt()
		if err != nil {
			return err
		}
		l.attempted = time.Now()
		a.job.Checkpoints().SetLineage(lineage)
		a.supervise(ctx)
		lineage = a.job.Checkpoints().Lineage()
		if saved, _ := a.job.Checkpoints().Answer(0); saved != 0 {
			l.config.CheckpointFrom = 0 // a restart goes on from the job's own
		}
		if err := a.close(ctx); a.verdict == nil {
			return err
		} else if err != nil {
			return errors.Join(a.verdict, err)
		}
		if a.verdict.Rank == job.Outside || a.interrupted() || l.restarts >= l.MaxRestarts {
			return a.verdict
		}
		l.streams.remark("%v; restarting (%d of %d)\n", a.verdict, l.restarts+1, l.MaxRestarts)
		// That line comes before anything that the next attempt says.
		if !a.drain(ctx, l.streams.idle()) || a.interrupted() {
			return a.verdict
		}
	}
}

// newLauncher checks the spec, and opens what it names.
func newLauncher(spec Spec) (l *launcher, err error) {
	l = &launcher{started: time.Now()}
	if l.plan, err = newPlan(spec); err != nil {
		return nil, err
	}
	if l.streams, err = openStreams(l.plan); err != nil {
		return nil, err
	}
	if l.Timeout > 0 {
		l.timeout = time.After(l.Timeout)
	}
	return l, nil
}
