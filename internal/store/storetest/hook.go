package storetest

import (
	"cmp"
	"io/fs"
	"sync/atomic"
	"syscall"

	"github.com/shmrun/shmrun/internal/store"
)

// An Op is a file operation that is about to happen.
type Op struct {
	// Name is one of open, mkdir, readdir, rename, remove, syncdir, lock,
	// write, read, size, sync and close.
	Name string
	Path string
}

// A Fault fails one operation, or all from one on, with ENOSPC. It must not be
// copied.
type Fault struct {
	At    int  // the operation to fail, counting from 1
	Crash bool // fail all later ones too, as if the job had died

	ops atomic.Int64
}

// Before is the function to give to [Hook].
func (f *Fault) Before(Op) error {
	if n := int(f.ops.Add(1)); n == f.At || (f.Crash && n > f.At) {
		return syscall.ENOSPC
	}
	return nil
}

// Fired reports whether operation At was reached.
func (f *Fault) Fired() bool { return int(f.ops.Load()) >= f.At }

// Hook returns fsys with before called ahead of each operation, on the caller's
// goroutine. If it returns an error, the operation fails with that error and has
// no effect, except that a write stores half its bytes and a close still closes.
// Checking or releasing a lock is not an operation.
func Hook(fsys store.FS, before func(Op) error) store.FS { return hooked{fsys, before} }

type hooked struct {
	fs     store.FS
	before func(Op) error
}

func (h hooked) ask(name, path string) error {
	if err := h.before(Op{name, path}); err != nil {
		return &fs.PathError{Op: name, Path: path, Err: err}
	}
	return nil
}

func (h hooked) do(name, path string, op func(path string) error) error {
	if err := h.ask(name, path); err != nil {
		return err
	}
	return op(path)
}

func (h hooked) Mkdir(path string) error   { return h.do("mkdir", path, h.fs.Mkdir) }
func (h hooked) Remove(path string) error  { return h.do("remove", path, h.fs.Remove) }
func (h hooked) SyncDir(path string) error { return h.do("syncdir", path, h.fs.SyncDir) }

func (h hooked) Rename(from, to string) error {
	return h.do("rename", from, func(string) error { return h.fs.Rename(from, to) })
}

func (h hooked) ReadDir(path string) ([]fs.DirEntry, error) {
	if err := h.ask("readdir", path); err != nil {
		return nil, err
	}
	return h.fs.ReadDir(path)
}

func (h hooked) Lock(path string) (store.Lock, error) {
	if err := h.ask("lock", path); err != nil {
		return nil, err
	}
	return h.fs.Lock(path)
}

func (h hooked) OpenFile(path string, flag int) (store.File, error) {
	if err := h.ask("open", path); err != nil {
		return nil, err
	}
	f, err := h.fs.OpenFile(path, flag)
	if err != nil {
		return nil, err
	}
	return hookedFile{f, h, path}, nil
}

type hookedFile struct {
	file store.File
	hook hooked
	path string
}

func (f hookedFile) Write(b []byte) (int, error) {
	if err := f.hook.ask("write", f.path); err != nil {
		n, _ := f.file.Write(b[:len(b)/2])
		return n, err
	}
	return f.file.Write(b)
}

func (f hookedFile) ReadAt(b []byte, off int64) (int, error) {
	if err := f.hook.ask("read", f.path); err != nil {
		return 0, err
	}
	return f.file.ReadAt(b, off)
}

func (f hookedFile) Size() (int64, error) {
	if err := f.hook.ask("size", f.path); err != nil {
		return 0, err
	}
	return f.file.Size()
}

func (f hookedFile) Sync() error {
	return f.hook.do("sync", f.path, func(string) error { return f.file.Sync() })
}

func (f hookedFile) Close() error { return cmp.Or(f.hook.ask("close", f.path), f.file.Close()) }
