package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"
)

// An Owner holds a directory's lock, and with it the right to commit and delete.
// It is safe for concurrent use: calls take turns, so Close waits for a Commit.
type Owner struct {
	dir       Dir
	lineage   Lineage
	restarted bool   // an earlier run of this job had the directory
	first     uint64 // this run's lowest generation number

	mu       sync.Mutex
	lock     Lock            // nil once closed
	rewound  uint64          // the generation that the user chose to resume from, or 0
	latest   uint64          // the last generation that this run committed, or 0
	verified map[uint64]bool // generations that Prune has read through
}

// Lineage returns what identifies this run to [Dir.Relock] and [Dir.Finish].
func (o *Owner) Lineage() Lineage { return o.lineage }

// Close releases the lock. It may be called again; other methods then fail.
func (o *Owner) Close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	lock := o.lock
	if lock == nil {
		return nil
	}
	o.lock = nil
	return lock.Close()
}

// withLock runs f alone, and only while the directory's lock is held.
func (o *Owner) withLock(f func() error) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.ensureLocked(); err != nil {
		return err
	}
	return f()
}

// withListing is withLock for a function that needs the directory's listing.
func (o *Owner) withListing(f func(listing) error) error {
	return o.withLock(func() error {
		l, err := o.dir.scan()
		if err != nil {
			return err
		}
		return f(l)
	})
}

// Prepare makes sure that the directory exists and is this job's, so that ranks
// may write in it. It fails with [ErrLocked] if another job has taken it.
func (o *Owner) Prepare() error { return o.withLock(func() error { return nil }) }

// First returns the first generation for this run to write. It touches no file.
func (o *Owner) First(ranks int) Generation {
	return Generation{Run: o.lineage.Run, Number: o.first, Ranks: ranks}
}

// checkOpen checks that g is this run's, and newer than all it has committed.
func (o *Owner) checkOpen(g Generation) error {
	switch {
	case g.Run != o.lineage.Run || g.Number < o.first:
		return fmt.Errorf("%s: generation %d belongs to another run", o.dir.path, g.Number)
	case g.Number <= o.latest:
		return fmt.Errorf("%s: too late for generation %d, as %d is committed", o.dir.path, g.Number, o.latest)
	}
	return nil
}

// Commit makes g the newest generation, durably. Call it only after every
// rank's Write has returned nil: it notices a missing or short file, but not
// one that is yet to be synced. If it fails, g may or may not be committed,
// and older generations are as they were.
func (o *Owner) Commit(g Generation) error {
	return o.withLock(func() error {
		if err := o.checkOpen(g); err != nil {
			return err
		}
		if err := o.dir.commit(g); err != nil {
			return err
		}
		o.latest = g.Number
		return nil
	})
}

func (d Dir) commit(g Generation) error {
	if err := d.checkHeaders(g); err != nil {
		return err
	}
	pending := d.filePath(g.Number, pendingName)
	err := writeFile(d.fs, pending, os.O_TRUNC, func(w io.Writer) error {
		_, err := w.Write(encodeManifest(g, time.Now()))
		return err
	})
	if err != nil {
		return err
	}
	if err := d.fs.SyncDir(d.genPath(g.Number)); err != nil { // the rank files' names
		return err
	}
	if err := d.fs.SyncDir(d.path); err != nil { // the generation's name
		return err
	}
	if err := d.fs.Rename(pending, d.filePath(g.Number, manifestName)); err != nil {
		return err
	}
	return d.fs.SyncDir(d.genPath(g.Number))
}

// Finish marks every generation so far as a finished job's, so that the next
// job starts afresh. It deletes none of them. Only Close should follow.
func (o *Owner) Finish() error {
	return o.withListing(func(l listing) error {
		if err := touch(o.dir.fs, o.dir.markPath(l.highest)); err != nil {
			return err
		}
		return o.dir.removeMarks(l, l.highest)
	})
}

// Finish is [Owner.Finish] for a job that has released the lock, which it takes
// again as [Dir.Relock] does. It leaves alone a directory that is missing or was
// never used for checkpoints.
func (d Dir) Finish(lineage Lineage) error {
	l, err := d.scan()
	if err != nil || !l.used() {
		return ignore(err, fs.ErrNotExist)
	}
	o, err := d.Relock(lineage)
	if err != nil {
		return err
	}
	return errors.Join(o.Finish(), o.Close())
}
