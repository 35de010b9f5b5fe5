package checkpoint

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/internal/store"
)

func (l *load) resized() bool { return l.files.Ranks != l.comm.Size() }

// leftToOnResize reports whether a value is one that only the program can carry over to this number of ranks.
func (l *load) leftToOnResize(value store.Label) bool {
	return l.resized() && value.Scope == store.PerRank && value.Kind != store.Required
}

// checkResize refuses a checkpoint that cannot move to this number of ranks. It is collective.
func (l *load) checkResize() error {
	someOnResize, err := l.anyRank(len(l.callbacks[OnResize]) != 0)
	if err != nil {
		return err
	}
	var obstacle error
	for rank := l.rank; rank < l.files.Ranks && obstacle == nil; rank += l.comm.Size() {
		obstacle = l.checkMovable(rank, someOnResize)
	}
	i := slices.IndexFunc(l.items, func(it item) bool { return l.leftToOnResize(it.Label) })
	if obstacle == nil && i >= 0 && len(l.callbacks[OnResize]) == 0 {
		obstacle = l.errResize("%q is registered as a per-rank value, and the program has no OnResize", l.items[i].Name)
	}
	return l.agree(obstacle)
}

// checkMovable looks through one rank's file.
func (l *load) checkMovable(rank int, onResize bool) error {
	entries, err := l.files.Sections(rank)
	if slices.ContainsFunc(entries, func(e saved.Entry) bool { return e.Kind == store.Message }) {
		return l.errResize("messages were in flight to rank %d", rank)
	}
	for _, e := range entries {
		if e.IsValue() && l.leftToOnResize(e.Label) && !onResize {
			if i, found := l.named[e.Name]; found && l.items[i].Scope != store.PerRank {
				return l.errScope(&l.items[i], e)
			}
			return l.errResize("%.64q was saved as a per-rank value, and the program has no OnResize", e.Name)
		}
	}
	return err
}

func (l *load) errResize(format string, args ...any) error {
	return fmt.Errorf("it was taken by %d ranks, but this job has %d: %s", l.files.Ranks, l.comm.Size(), fmt.Sprintf(format, args...))
}

// errScope returns the error for a value that is not registered as it was.
func (l *load) errScope(it *item, e saved.Entry) error {
	why := fmt.Sprintf("%q was saved as a %v, and is now a %v", it.Name, e.Scope, it.Scope)
	if e.Scope == store.Distributed {
		return errors.New(why)
	}
	return l.errResize("%s; resume on %d first, and take a checkpoint", why, l.files.Ranks)
}
