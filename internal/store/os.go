package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
)

// OS is the real file system.
type OS struct{}

var errNotRegular = errors.New("not a regular file")

// OpenFile implements [FS].
func (OS) OpenFile(path string, flag int) (File, error) {
	f, err := openRegular(path, flag)
	if err != nil {
		return nil, err
	}
	return osFile{f}, nil
}

// openRegular opens a file, and fails unless it is a regular one. Where the system
// has the flags for it, it neither hangs on a FIFO nor writes through a symbolic link.
func openRegular(path string, flag int) (*os.File, error) {
	if flag != os.O_RDONLY {
		flag |= openNoFollow
	}
	f, err := os.OpenFile(path, flag|openNoWait, 0o666)
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Mkdir implements [FS].
func (OS) Mkdir(path string) error { return os.Mkdir(path, 0o777) }

// ReadDir implements [FS].
func (OS) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

// Rename implements [FS].
func (OS) Rename(from, to string) error { return os.Rename(from, to) }

// Remove implements [FS].
func (OS) Remove(path string) error { return os.Remove(path) }

// SyncDir implements [FS].
func (OS) SyncDir(path string) error {
	if !syncsDirs {
		return nil
	}
	f, err := os.OpenFile(path, os.O_RDONLY|openNoWait, 0)
	if err != nil {
		return err
	}
	return cmp.Or(f.Sync(), f.Close())
}

// Lock implements [FS]. The lock belongs to the open file, so it also excludes other
// jobs in this process. Child processes do not inherit the file.
func (OS) Lock(path string) (Lock, error) {
	f, err := openRegular(path, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	if err := lockFile(f); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return osLock{f}, nil
}

type osLock struct{ f *os.File }

// Held compares inodes. The file is open, so its number cannot have been reused.
func (l osLock) Held() bool {
	locked, err := l.f.Stat()
	if err != nil {
		return false
	}
	named, err := os.Lstat(l.f.Name())
	return err == nil && os.SameFile(locked, named)
}

// Close unlocks first. A child between fork and exec shares the open file and would
// keep the lock alive, and Windows may be slow to drop the locks of a closed file.
func (l osLock) Close() error { return cmp.Or(unlockFile(l.f), l.f.Close()) }

type osFile struct{ *os.File }

func (f osFile) Size() (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
