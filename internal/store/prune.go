package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// DefaultKeep is how many generations to keep unless the user says otherwise.
const DefaultKeep = 2

// Abandon deletes g, whose Write or Commit failed, and gives its space back.
// Call it after every rank's Write has returned.
func (o *Owner) Abandon(g Generation) error {
	return o.withLock(func() error {
		if err := o.checkOpen(g); err != nil {
			return err
		}
		return ignore(o.dir.remove(o.dir.scanGeneration(g.Number)), fs.ErrNotExist)
	})
}

// RemoveIncomplete deletes the generations that earlier runs wrote but never
// committed, or were deleting when they died. It makes room for a run's first
// checkpoint.
func (o *Owner) RemoveIncomplete() error { return o.withListing(o.removeIncomplete) }

// removeIncomplete spares the generations that ranks may still be writing.
func (o *Owner) removeIncomplete(l listing) error {
	var errs []error
	for _, g := range l.gens {
		if !g.committed() && g.number < max(o.first, o.latest) {
			errs = append(errs, o.dir.remove(g))
		}
	}
	return errors.Join(errs...)
}

// Rewind tells Prune that the job has resumed from a generation that may not be the newest.
func (o *Owner) Rewind(number uint64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.rewound = number
}

// Prune deletes incomplete generations, those of finished jobs, and all that are
// older than the newest keep whole ones. A damaged generation does not count,
// and stays until it is that old. Nothing committed is deleted until this run
// has a whole generation of its own, and nothing in a newer format ever is.
//
// In a restarted job, the generations of earlier runs go newest first instead.
// The newest may hold the very state that made the job fail, and each restart
// would otherwise push out a good one by saving that state again. After Rewind, the
// generations that the job passed over are the first to go.
//
// Prune verifies every byte of an older generation the first time that it counts one
// among those to keep. That takes long, so report a checkpoint as durable first.
func (o *Owner) Prune(keep int) error {
	if keep < 1 {
		return fmt.Errorf("cannot keep %d checkpoints: the least is 1", keep)
	}
	return o.withListing(func(l listing) error { return errors.Join(o.removeIncomplete(l), o.prune(l, keep)) })
}

func (o *Owner) prune(l listing, keep int) error {
	if o.latest == 0 || l.finished(o.latest) {
		return nil
	}
	gens := slices.DeleteFunc(l.committed(), func(g genDir) bool { return g.number > o.latest })
	if i := slices.IndexFunc(gens, func(g genDir) bool { return g.number < o.first }); i >= 0 {
		earlier := gens[i:]
		if j := slices.IndexFunc(earlier, func(g genDir) bool { return g.number <= o.rewound }); j >= 0 {
			copy(earlier, slices.Concat(earlier[j:], earlier[:j]))
		} else if o.restarted {
			slices.Reverse(earlier)
		}
	}
	var (
		errs     []error
		whole    int
		needMark bool
	)
	for i, g := range gens {
		c := o.dir.manifest(g)
		finished := l.finished(g.number)
		switch {
		case !finished && whole < keep:
			// No deletion depends on whether the last one is whole, so it is not read.
			if (whole == 0 || i < len(gens)-1) && c.Err == nil && o.isWhole(c.Generation) {
				whole++
			}
		case whole == 0 || g.foreign || errors.Is(c.Err, ErrVersion):
			needMark = needMark || finished
		case c.Err != nil && !errors.Is(c.Err, ErrDamaged): // unread, so perhaps in a newer format
			errs = append(errs, c.Err)
		default:
			if err := o.ensureLocked(); err != nil { // reading a generation through takes long
				return err
			}
			delete(o.verified, g.number)
			errs = append(errs, o.dir.remove(g))
		}
	}
	if err := errors.Join(errs...); err != nil || needMark {
		return err
	}
	return o.dir.removeMarks(l, o.latest)
}

// isWhole verifies g. If this run wrote g last or has verified it before, it checks
// only the headers and lengths.
func (o *Owner) isWhole(g Generation) bool {
	if g.Number == o.latest || o.verified[g.Number] {
		return o.dir.checkHeaders(g) == nil
	}
	o.verified[g.Number] = o.dir.Verify(g) == nil
	return o.verified[g.Number]
}

// remove deletes a generation, in an order that leaves it incomplete, and never
// damaged, at every step.
func (d Dir) remove(g genDir) error {
	if g.err != nil || g.foreign {
		return g.err
	}
	dir, pending := d.genPath(g.number), d.filePath(g.number, pendingName)
	if g.manifest {
		if err := d.fs.Rename(d.filePath(g.number, manifestName), pending); err != nil {
			return err
		}
	}
	if g.committed() || g.pending {
		if err := touch(d.fs, pending); err != nil {
			return err
		}
		for _, name := range g.ranks {
			if err := d.fs.Remove(d.filePath(g.number, name)); err != nil {
				return err
			}
		}
		if err := d.fs.SyncDir(dir); err != nil {
			return err
		}
		if err := d.fs.Remove(pending); err != nil {
			return err
		}
	}
	// ENOTEMPTY is an ErrExist: a user's file stays, and its directory with it.
	return ignore(d.fs.Remove(dir), fs.ErrExist)
}

// removeMarks deletes the finished marks below a number.
func (d Dir) removeMarks(l listing, below uint64) error {
	var err error
	for _, n := range l.marks {
		if n < below {
			err = cmp.Or(err, d.fs.Remove(d.markPath(n)))
		}
	}
	return err
}
