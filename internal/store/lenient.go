package store

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"syscall"
)

// What a job does without, on a file system that lacks an operation.
const (
	withoutLock     = "the file system has no locks, so a second job on this directory may not be refused"
	withoutDirSync  = "a directory cannot be synced, so checkpoints may not survive a power cut"
	withoutFileSync = "a file cannot be synced, so checkpoints may not survive a power cut"
)

// Shortfalls returns the guarantees that d's file system has turned out not to
// give. Each is returned by one call only.
func (d Dir) Shortfalls() []error {
	d.fs.mu.Lock()
	defer d.fs.mu.Unlock()
	untold := d.fs.untold
	d.fs.untold = nil
	return untold
}

// A lenient FS goes on without locks or syncs where the file system has none, as
// on some network, FUSE and virtual machine mounts.
type lenient struct {
	FS

	mu     sync.Mutex
	noted  []string
	untold []error
}

// excuse returns err, unless it says that the operation does not exist here, as
// ENOSYS, EOPNOTSUPP, EINVAL and the given errors do. Then it notes the shortfall.
func (l *lenient) excuse(err error, shortfall string, also ...error) error {
	if err == nil || !slices.ContainsFunc(append(also, errors.ErrUnsupported, syscall.EINVAL, errNoSuchOperation), func(kind error) bool { return errors.Is(err, kind) }) {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Contains(l.noted, shortfall) {
		l.noted = append(l.noted, shortfall)
		l.untold = append(l.untold, fmt.Errorf("%s: %w", shortfall, err))
	}
	return nil
}

// Lock also excuses ENOLCK, which NFS gives when its lock manager is not running.
func (l *lenient) Lock(path string) (Lock, error) {
	lock, err := l.FS.Lock(path)
	if err != nil {
		return noLock{}, l.excuse(err, withoutLock, syscall.ENOLCK)
	}
	return lock, nil
}

// SyncDir also excuses a directory that we may write but not open, and EBADF,
// which some file systems give because a directory is not open for writing.
func (l *lenient) SyncDir(path string) error {
	return l.excuse(l.FS.SyncDir(path), withoutDirSync, fs.ErrPermission, syscall.EBADF)
}

func (l *lenient) syncFile(f File) error { return l.excuse(f.Sync(), withoutFileSync) }
