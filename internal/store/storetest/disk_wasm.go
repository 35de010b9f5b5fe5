//go:build !linux

package storetest

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/shmrun/shmrun/internal/store"
)

// Disk is the real file system, with locks that work at least within this process.
// WebAssembly has none of its own, so every job in a test would draw a warning.
type Disk struct{ store.OS }

var locks struct {
	sync.Mutex
	held []*diskLock
}

// Lock implements [store.FS].
func (Disk) Lock(path string) (store.Lock, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	locks.Lock()
	defer locks.Unlock()
	if err == nil && slices.ContainsFunc(locks.held, func(l *diskLock) bool { return os.SameFile(l.info, info) }) {
		err = store.ErrLocked
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	l := &diskLock{f, info}
	locks.held = append(locks.held, l)
	return l, nil
}

type diskLock struct {
	file *os.File // stays open, so that its inode's number is not reused
	info fs.FileInfo
}

func (l *diskLock) Held() bool {
	named, err := os.Lstat(l.file.Name())
	return err == nil && os.SameFile(l.info, named)
}

func (l *diskLock) Close() error {
	locks.Lock()
	defer locks.Unlock()
	locks.held = slices.DeleteFunc(locks.held, func(other *diskLock) bool { return other == l })
	return l.file.Close()
}
