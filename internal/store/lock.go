package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
)

// A Lineage tells a job's checkpoints from another job's at times when the job holds
// no lock: its own run, and the checkpoint that it started from. The zero Lineage is
// that of a new job, which accepts whatever it finds.
type Lineage struct {
	Run uint64 // the Run of the generations that the job writes

	// The newest committed generation when the job took the lock, or zeros.
	FoundRun, FoundNumber uint64
}

// Lock takes the directory's lock, or fails with [ErrLocked] if a job in any
// process has it. It creates the directory and its empty lock file if they are
// missing. The lock lasts until Close or the end of the process, and child
// processes do not inherit it.
func (d Dir) Lock() (*Owner, error) { return d.Relock(Lineage{}) }

// Relock is Lock for a job that had the directory before, with the given lineage.
// It also fails with [ErrLocked] if another job has saved there since.
func (d Dir) Relock(earlier Lineage) (*Owner, error) {
	lock, l, err := d.acquire(earlier)
	if err != nil {
		return nil, err
	}
	lineage := Lineage{Run: max(rand.Uint64(), 1)}
	if found := l.committed(); len(found) > 0 {
		lineage.FoundRun, lineage.FoundNumber = d.manifest(found[0]).Run, found[0].number
	}
	return &Owner{dir: d, lineage: lineage, restarted: earlier != Lineage{}, first: l.highest + 1, lock: lock, verified: map[uint64]bool{}}, nil
}

// CheckUnlocked fails with [ErrLocked] if a job has the directory now. Unlike [Dir.Lock],
// it creates nothing.
func (d Dir) CheckUnlocked() error {
	l, err := d.scan()
	if err != nil || !l.lock {
		return err
	}
	lock, err := d.fs.Lock(d.lockPath())
	if err != nil {
		return withPath(d.path, err)
	}
	return lock.Close()
}

// acquire locks the directory, and lists it.
func (d Dir) acquire(lineage Lineage) (_ Lock, l listing, _ error) {
	if err := mkdirAll(d.fs, d.path); err != nil {
		return nil, l, err
	}
	lock, err := d.fs.Lock(d.lockPath())
	if err != nil {
		return nil, l, withPath(d.path, err)
	}
	// A finished mark that we act on must not vanish in a later power cut,
	// even if its writer was killed before it could sync.
	if err = d.fs.SyncDir(d.path); err == nil {
		l, err = d.scan()
	}
	if err == nil {
		err = d.checkLineage(lineage, l)
	}
	if err != nil {
		return nil, l, errors.Join(err, lock.Close())
	}
	return lock, l, nil
}

// checkLineage fails if another job has committed a generation since the lineage was
// recorded. Jobs number theirs above all that they find, so the newest one decides.
func (d Dir) checkLineage(lineage Lineage, l listing) error {
	if lineage == (Lineage{}) {
		return nil
	}
	for _, g := range l.committed() {
		switch c := d.manifest(g); {
		case c.Run == lineage.Run,
			c.Err == nil && c.Run == lineage.FoundRun && g.number <= lineage.FoundNumber,
			c.Err != nil && g.number == lineage.FoundNumber:
			return nil
		case !errors.Is(c.Err, ErrDamaged): // a damaged one does not say whose it is
			return errors.Join(fmt.Errorf("%s: %w, which saved checkpoint %d there", d.path, ErrLocked, g.number), c.Err)
		}
	}
	return nil
}

// ensureLocked makes sure that the directory is still this job's. A lock belongs to a
// file and not to its path, so it excludes nobody once the file or the directory
// has been removed, renamed or replaced. The job then locks the path anew.
func (o *Owner) ensureLocked() error {
	switch {
	case o.lock == nil:
		return fmt.Errorf("%s: the lock has been released", o.dir.path)
	case o.lock.Held():
		return nil
	}
	_ = o.lock.Close() // it is of no more use, and nothing was written to it
	o.lock = noLock{}
	lock, l, err := o.dir.acquire(o.lineage)
	if err == nil && l.finished(max(o.first, o.latest+1)) { // our checkpoints would never be resumed
		err = errors.Join(fmt.Errorf("%s: %w, which marked it finished", o.dir.path, ErrLocked), lock.Close())
	}
	if err != nil {
		return fmt.Errorf("this job no longer has its directory's lock: %w", err)
	}
	o.lock = lock
	return nil
}

// noLock stands for a lock that was lost, or that the file system cannot give.
type noLock struct{}

func (noLock) Held() bool   { return false }
func (noLock) Close() error { return nil }
