package core

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
)

// A File is one file that all the ranks of a communicator have open. Its collective calls
// fail on every rank if they fail on any.
type File struct {
	comm  *Comm // its own, so that its collectives need no order with the program's
	file  *os.File
	turns chan struct{} // bounds the threads that nonblocking calls occupy

	mu        sync.Mutex
	closed    bool
	transfers sync.WaitGroup // added to under mu, until the file is closed
	latest    Request        // ends with the latest nonblocking collective
}

// fileThreads is how many of a file's nonblocking transfers run at once.
const fileThreads = 8

// OpenFile is a collective os.OpenFile.
func OpenFile(c *Comm, name string, flag int, perm fs.FileMode) (*File, error) {
	const opening = "OpenFile"
	if err := c.mustBeIntra(opening); err != nil {
		return nil, err
	}
	return openFile(c, func(f *File) error {
		if err := f.sameEverywhere(opening, fmt.Sprintf("%q with flag %#x", name, flag)); err != nil {
			return err
		}
		if flag&os.O_APPEND != 0 {
			return c.Errorf(fault.ErrArgument, opening, "%s: O_APPEND cannot be used with writes at offsets", name)
		}
		return f.open(name, flag, perm)
	})
}

// openFile returns a File on a duplicate of c, once open has succeeded on it.
func openFile(c *Comm, open func(*File) error) (*File, error) {
	own, err := c.Dup()
	if err != nil {
		return nil, err
	}
	own.ctx, own.given = c.ctx, c.given
	f := &File{comm: own, turns: make(chan struct{}, fileThreads)}
	if err = open(f); err != nil {
		_, _ = f.file.Close(), own.Free() // nothing was written, and err says more
		return nil, err
	}
	c.rank.files.add(c.rank, f)
	return f, nil
}

// open has rank 0 open the file, and then the others.
func (f *File) open(name string, flag int, perm fs.FileMode) error {
	first := f.comm.Rank() == 0
	step := func(ours bool, do func() error) error {
		if !ours {
			return f.agree("OpenFile", nil)
		}
		return f.agree("OpenFile", do())
	}
	open := func() (err error) {
		if !first {
			flag &^= os.O_CREATE | os.O_EXCL | os.O_TRUNC
		}
		if f.file == nil {
			f.file, err = os.OpenFile(name, flag, perm)
		}
		return err
	}
	if err := step(first, open); err != nil {
		return err
	}
	err := step(!first, open)
	denied := []bool{errors.Is(err, fs.ErrPermission) && flag&os.O_CREATE != 0}
	if err == nil || f.comm.Do(&Collective{Name: "Bcast", Kind: call.Bcast, Recv: datatype.BufferOf(denied)}) != nil || !denied[0] {
		return err
	}
	// Whoever creates a file may use it whatever its mode. The others may only
	// while the mode allows it.
	var info fs.FileInfo
	if err := step(first, func() (err error) {
		if info, err = f.file.Stat(); err != nil {
			return err
		}
		return f.file.Chmod(info.Mode() | 0o600)
	}); err != nil {
		return err
	}
	return cmp.Or(step(!first, open), step(first, func() error { return f.file.Chmod(info.Mode()) }))
}

// Size returns the file's length in bytes.
func (f *File) Size() (int64, error) {
	if f.comm.freed.Load() { // Stat of a closed file does not give ErrClosed on every system
		return 0, f.wrap("Size", &fs.PathError{Op: "stat", Path: f.file.Name(), Err: fs.ErrClosed})
	}
	info, err := f.file.Stat()
	if err != nil {
		return 0, f.wrap("Size", err)
	}
	return info.Size(), nil
}

// Sync is collective, and returns when every rank's writes are on the disk.
func (f *File) Sync() error {
	if f.comm.freed.Load() {
		return f.errClosed("Sync")
	}
	f.awaitTurn("Sync")
	return f.agree("Sync", f.file.Sync())
}

// Close is collective. It refuses new transfers, and waits for those in progress.
func (f *File) Close() error { return f.close(nil) }

// close is Close, on a rank that may have failed already.
func (f *File) close(own error) error {
	const name = "Close"
	f.awaitTurn(name)
	wasOpen, err := f.shut()
	if !wasOpen {
		return f.errClosed(name)
	}
	return cmp.Or(f.agree(name, cmp.Or(own, err)), f.comm.Free())
}

// shut is the local part of Close.
func (f *File) shut() (wasOpen bool, _ error) {
	f.mu.Lock()
	wasOpen, f.closed = !f.closed, true
	f.mu.Unlock()
	if f.transfers.Wait(); !wasOpen {
		return false, nil
	}
	f.comm.rank.files.remove(f)
	return true, f.file.Close()
}

func (f *File) wrap(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("mpi: rank %d: %s: %w", f.comm.group.Self(), name, err)
}

func (f *File) errClosed(name string) error {
	return f.comm.Errorf(fault.ErrArgument, name, "%s: %w", f.file.Name(), fs.ErrClosed)
}

// sameEverywhere checks that every rank describes its arguments as we do.
func (f *File) sameEverywhere(name, ours string) error {
	var all []byte
	compare := func(counts []int) error {
		for rank, n := range counts {
			if theirs := string(all[:n]); theirs != ours {
				return f.comm.Errorf(fault.ErrMismatch, name, "rank %d gave %s, but rank %d gave %s", f.comm.Rank(), ours, rank, theirs)
			}
			all = all[n:]
		}
		return nil
	}
	return f.comm.Do(&Collective{Name: "Allgatherv", Kind: call.Allgatherv, Send: datatype.BufferOf([]byte(ours)), Extra: &Extra{Grow: Growing(&all), Deliver: compare}})
}

// agree turns each rank's own result into that of a blocking collective call.
func (f *File) agree(name string, own error) error { return fileCall{File: f, name: name}.end(own) }

// files is the files that a rank has open. It closes them as it ends, so that no
// transfer outlives it.
type files struct {
	mu   sync.Mutex
	open map[*File]struct{}

	// windows is kept from one collective access to the next, since mapping new memory
	// takes longer than writing it to a file.
	windows atomic.Pointer[allocation]
}

func (s *files) add(r *Rank, f *File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil {
		s.open = map[*File]struct{}{}
		r.OnExit(s.shut)
	}
	s.open[f] = struct{}{}
}

func (s *files) remove(f *File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.open, f)
}

func (s *files) shut(error) (all error) {
	s.mu.Lock()
	open := slices.Collect(maps.Keys(s.open))
	s.mu.Unlock()
	for _, f := range open {
		_, err := f.shut()
		all = errors.Join(all, f.wrap("Finalize", err))
	}
	return all
}
