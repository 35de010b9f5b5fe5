package store

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// An FS is the file operations that a checkpoint needs. Methods behave as their
// namesakes in package os do, and are safe for concurrent use.
type FS interface {
	OpenFile(path string, flag int) (File, error)
	Mkdir(path string) error
	ReadDir(path string) ([]fs.DirEntry, error)
	Rename(from, to string) error
	Remove(path string) error

	// SyncDir makes a directory's entries durable.
	SyncDir(path string) error

	// Lock locks a file, which it creates if need be, until the result is
	// closed or the process ends. It returns ErrLocked rather than wait.
	Lock(path string) (Lock, error)
}

// A Lock is a lock on a file.
type Lock interface {
	io.Closer

	// Held reports whether the path that was locked still names the locked file.
	Held() bool
}

// A File is an open regular file.
type File interface {
	io.Writer
	io.ReaderAt
	io.Closer
	Size() (int64, error)
	Sync() error
}

// writeFile opens path for writing, with flag, and makes what fill writes durable.
func writeFile(fsys *bestEffort, path string, flag int, fill func(io.Writer) error) error {
	f, err := fsys.OpenFile(path, os.O_WRONLY|flag)
	if err != nil {
		return err
	}
	if err = fill(f); err == nil {
		err = fsys.syncFile(f)
	}
	return cmp.Or(err, f.Close())
}

// touch creates an empty file unless it exists, and makes its name durable.
func touch(fsys FS, path string) error {
	f, err := fsys.OpenFile(path, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	return fsys.SyncDir(filepath.Dir(path))
}

// mkdirAll makes a directory and its missing parents, durably.
func mkdirAll(fsys *bestEffort, path string) error {
	parent := filepath.Dir(path)
	err := fsys.Mkdir(path)
	if errors.Is(err, fs.ErrNotExist) && parent != path {
		if err := mkdirAll(fsys, parent); err != nil {
			return err
		}
		err = fsys.Mkdir(path)
	}
	if errors.Is(err, fs.ErrExist) {
		// Whoever made it may not have synced. But the parent need not be ours
		// to read, so a failure is no reason to refuse, or to warn.
		_ = fsys.FS.SyncDir(parent)
		return nil
	}
	if err != nil {
		return err
	}
	return fsys.SyncDir(parent)
}

// ignore returns err, or nil if it is target.
func ignore(err, target error) error {
	if errors.Is(err, target) {
		return nil
	}
	return err
}
