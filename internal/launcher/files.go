//go:build linux

package launcher

import (
	"context"
	"errors"
	"io/fs"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/store"
)

// prepareFiles checks or creates every path that the spec names. The plan's setup
// records each change, so that it can be undone.
func (s *streams) prepareFiles() error {
	p := s.plan
	for _, step := range []struct {
		path, purpose string
		prepare       func() error
	}{
		{p.CheckpointDir, "keep checkpoints", p.prepareCheckpoints},
		{p.OutputDir, "write the ranks' output", s.logs.prepare},
		{p.ProfileDir, "write the profiles", p.prepareProfiles},
		{p.Trace, "write the trace", s.trace.prepare}, // last, since it may lie in the others
	} {
		if step.path == "" {
			continue
		}
		if err := step.prepare(); errors.Is(err, store.ErrLocked) {
			return errorf(ExitFailure, job.Outside, "cannot %s: %w", step.purpose, err)
		} else if err != nil {
			return Usagef("cannot %s: %w", step.purpose, err)
		}
	}
	return nil
}

// prepareCheckpoints makes the checkpoint directory. It also refuses one that another
// job has locked. The ranks would do that too, but by then we would have replaced the
// output or the trace.
func (p *plan) prepareCheckpoints() error {
	if err := p.setup.makeDir(p.CheckpointDir); err != nil || p.OutputDir == "" && p.Trace == "" {
		return err
	}
	dir, err := store.At(p.config.CheckpointDir, store.OS{})
	if err != nil {
		return err
	}
	if err := retryWhile(store.ErrLocked, dir.CheckUnlocked); errors.Is(err, store.ErrLocked) {
		return err // the ranks report any other
	}
	p.resuming = p.hasCheckpoint(dir.Path())
	return nil
}

// hasCheckpoint reports whether ranks would find a checkpoint to resume from in a
// directory, even one that they will refuse.
func (p *plan) hasCheckpoint(path string) bool {
	dir, err := store.At(path, store.OS{})
	if err != nil {
		return false
	}
	survey, err := dir.Survey(store.Choice{Finished: p.CheckpointContinue, Number: p.config.CheckpointFrom})
	return len(survey.Committed) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist)
}

// restoring reports whether the ranks have yet to accept their checkpoint.
func (a *attempt) restoring() bool { return a.resuming && a.job.Checkpoints().Dir() == "" }

// commitWhenAccepted commits the setup as soon as the job can no longer be refused.
func (a *attempt) commitWhenAccepted() {
	if len(a.ranks) < a.config.Ranks || a.restoring() {
		return
	}
	if remark := a.commit(); remark != "" {
		a.streams.print(remark)
	}
}

func (a *attempt) commit() (remark string) {
	return a.setup.commit() + a.streams.logs.note(a.job.Checkpoints().Dir())
}

// refused reports whether an attempt that has ended never got going: no rank was
// started, one could not be, or the ranks would not resume.
func (a *attempt) refused() bool {
	switch {
	case len(a.ranks) == 0:
		return true
	case a.verdict == nil || a.interrupted():
		return false
	case a.verdict.Rank == job.Outside:
		return len(a.ranks) < a.config.Ranks
	}
	return a.restoring()
}

// finishFiles commits the setup and writes the trace and profiles of an attempt that has ended,
// unless it was refused. It returns what to say once the ranks' output has ended.
func (a *attempt) finishFiles(ctx context.Context) (remark string) {
	switch {
	case !a.refused():
		return a.commit() + a.writeTrace(ctx) + a.writeProfiles()
	case a.Trace != "" && a.restoring():
		return remarkf("the job did not resume, so %s is left as it was\n", a.Trace)
	}
	return ""
}
