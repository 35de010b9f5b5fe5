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

// Warnings returns an error for each guarantee that d's file system has turned out not
// to give. Each is returned only once.
func (d Dir) Warnings() []error {
	d.fs.mu.Lock()
	defer d.fs.mu.Unlock()
	unreported := d.fs.unreported
	d.fs.unreported = nil
	return unreported
}

// A bestEffort FS goes on without locks or syncs where the file system has none, as
// on some network, FUSE and virtual machine mounts.
type bestEffort struct {
	FS

	mu         sync.Mutex
	recorded   []string
	unreported []error
}

// tolerate returns err, unless it means that the file system lacks the operation, as
// ENOSYS, EOPNOTSUPP, EINVAL and the errors in also do. Then it records a warning,
// once, and returns nil. EROFS from fsync is not tolerated, though it can mean the
// same, because it is also how a file system reports that it has failed.
func (l *bestEffort) tolerate(err error, warning string, also ...error) error {
	if err == nil || !slices.ContainsFunc(append(also, errors.ErrUnsupported, syscall.EINVAL, errNoSuchOperation), func(kind error) bool { return errors.Is(err, kind) }) {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Contains(l.recorded, warning) {
		l.recorded = append(l.recorded, warning)
		l.unreported = append(l.unreported, fmt.Errorf("%s: %w", warning, err))
	}
	return nil
}

// Lock also tolerates ENOLCK, which NFS gives when its lock manager is not running.
func (l *bestEffort) Lock(path string) (Lock, error) {
	lock, err := l.FS.Lock(path)
	if err != nil {
		return noLock{}, l.tolerate(err, withoutLock, syscall.ENOLCK)
	}
	return lock, nil
}

// SyncDir also tolerates a directory that we may write but not open, and EBADF,
// which some file systems give because a directory is not open for writing.
func (l *bestEffort) SyncDir(path string) error {
	return l.tolerate(l.FS.SyncDir(path), withoutDirSync, fs.ErrPermission, syscall.EBADF)
}

func (l *bestEffort) syncFile(f File) error { return l.tolerate(f.Sync(), withoutFileSync) }
