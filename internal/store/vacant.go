package store

import "path/filepath"

// CheckUnlocked fails with [ErrLocked] if a job has the directory now. Unlike [Dir.Lock],
// it creates nothing.
func (d Dir) CheckUnlocked() error {
	l, err := d.scan()
	if err != nil || !l.lock {
		return err
	}
	lock, err := d.fs.Lock(filepath.Join(d.path, lockName))
	if err != nil {
		return about(d.path, err)
	}
	return lock.Close()
}
