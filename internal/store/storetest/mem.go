package storetest

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing/fstest"

	"github.com/shmrun/shmrun/internal/store"
)

// A Mem is a [store.FS] in memory, for absolute paths. Writes append, and a
// rename stays within its directory.
type Mem struct {
	mu   sync.Mutex
	root *node
}

// A node is a file, or a directory if entries is not nil.
type node struct {
	data, syncedData []byte // only ever appended to or replaced
	locked           bool

	entries, syncedEntries map[string]*node
	unsynced               []change
}

// A change to a directory happens whole or not at all. A nil node deletes.
type change map[string]*node

func (c change) apply(entries map[string]*node) {
	for name, n := range c {
		if entries[name] = n; n == nil {
			delete(entries, name)
		}
	}
}

func (n *node) change(c change) {
	c.apply(n.entries)
	n.unsynced = append(n.unsynced, c)
}

func newDir() *node {
	return &node{entries: map[string]*node{}, syncedEntries: map[string]*node{}}
}

// NewMem returns a file system with an empty root.
func NewMem() *Mem { return &Mem{root: newDir()} }

func (m *Mem) find(path string) *node {
	if path == filepath.Dir(path) {
		return m.root
	}
	if dir := m.find(filepath.Dir(path)); dir != nil {
		return dir.entries[filepath.Base(path)]
	}
	return nil
}

// at calls f, under the mutex, with path's directory, its last element, and its
// node or nil.
func (m *Mem) at(op, path string, f func(dir *node, name string, n *node) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	var err error
	switch dir := m.find(filepath.Dir(path)); {
	case dir == nil:
		err = syscall.ENOENT
	case dir.entries == nil:
		err = syscall.ENOTDIR
	default:
		err = f(dir, filepath.Base(path), m.find(path))
	}
	if err != nil {
		return &fs.PathError{Op: op, Path: path, Err: err}
	}
	return nil
}

// atDir calls f, under the mutex, with the directory at path.
func (m *Mem) atDir(op, path string, f func(*node)) error {
	return m.at(op, path, func(_ *node, _ string, n *node) error {
		switch {
		case n == nil:
			return syscall.ENOENT
		case n.entries == nil:
			return syscall.ENOTDIR
		}
		f(n)
		return nil
	})
}

// OpenFile implements [store.FS].
func (m *Mem) OpenFile(path string, flag int) (store.File, error) { return m.open(path, flag) }

func (m *Mem) open(path string, flag int) (memFile, error) {
	f := memFile{mu: &m.mu}
	err := m.at("open", path, func(dir *node, name string, n *node) error {
		switch {
		case n == nil && flag&os.O_CREATE == 0:
			return syscall.ENOENT
		case n == nil:
			n = &node{}
			dir.change(change{name: n})
		case flag&os.O_EXCL != 0:
			return syscall.EEXIST
		case n.entries != nil:
			return syscall.EISDIR
		case flag&os.O_TRUNC != 0:
			n.data = nil
		}
		f.node = n
		return nil
	})
	return f, err
}

// Mkdir implements [store.FS].
func (m *Mem) Mkdir(path string) error {
	return m.at("mkdir", path, func(dir *node, name string, n *node) error {
		if n != nil {
			return syscall.EEXIST
		}
		dir.change(change{name: newDir()})
		return nil
	})
}

// ReadDir implements [store.FS].
func (m *Mem) ReadDir(path string) ([]fs.DirEntry, error) {
	listed := fstest.MapFS{}
	err := m.atDir("readdir", path, func(dir *node) {
		for name, n := range dir.entries {
			if listed[name] = new(fstest.MapFile); n.entries != nil {
				listed[name].Mode = fs.ModeDir
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return listed.ReadDir(".")
}

// Rename implements [store.FS].
func (m *Mem) Rename(from, to string) error {
	return m.at("rename", from, func(dir *node, name string, n *node) error {
		switch {
		case n == nil:
			return syscall.ENOENT
		case filepath.Dir(from) != filepath.Dir(to):
			return syscall.EXDEV
		}
		dir.change(change{name: nil, filepath.Base(to): n})
		return nil
	})
}

// Remove implements [store.FS].
func (m *Mem) Remove(path string) error {
	return m.at("remove", path, func(dir *node, name string, n *node) error {
		switch {
		case n == nil:
			return syscall.ENOENT
		case len(n.entries) > 0:
			return syscall.ENOTEMPTY
		}
		dir.change(change{name: nil})
		return nil
	})
}

// SyncDir implements [store.FS].
func (m *Mem) SyncDir(path string) error {
	return m.atDir("syncdir", path, func(n *node) {
		n.syncedEntries, n.unsynced = maps.Clone(n.entries), nil
	})
}

// Lock implements [store.FS].
func (m *Mem) Lock(path string) (store.Lock, error) {
	f, err := m.open(path, os.O_CREATE)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if f.node.locked {
		return nil, store.ErrLocked
	}
	f.node.locked = true
	return memLock{f, m, path}, nil
}

type memLock struct {
	memFile
	mem  *Mem
	path string
}

func (l memLock) Held() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.mem.find(l.path) == l.node
}

func (l memLock) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.node.locked = false
	return nil
}

type memFile struct {
	mu   *sync.Mutex
	node *node
}

func (f memFile) contents() []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.node.data
}

func (f memFile) ReadAt(b []byte, off int64) (int, error) {
	return bytes.NewReader(f.contents()).ReadAt(b, off)
}

func (f memFile) Size() (int64, error) { return int64(len(f.contents())), nil }
func (f memFile) Close() error         { return nil }

func (f memFile) Write(b []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.node.data = append(f.node.data, b...)
	return len(b), nil
}

func (f memFile) Sync() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.node.syncedData = f.node.data
	return nil
}
