package ckpt

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/mpi"
)

// A Saved is a checkpoint that is open for reading. It is safe from any goroutine.
type Saved struct {
	ranks int

	mu    sync.Mutex
	files *saved.Checkpoint // nil once it is closed
}

// Load verifies and opens the newest whole checkpoint in a directory, even one of a job that
// has finished. It needs no job, and changes nothing. It is how a tool reads results, and
// how a program whose types have changed reads its old state.
func Load(dir string) (*Saved, error) {
	files, err := saved.Load(dir, 0)
	if err != nil {
		return nil, fmt.Errorf("ckpt: Load: %w", err)
	}
	return &Saved{ranks: files.Ranks, files: files}, nil
}

// lend lets f read the checkpoint that Restore has open.
func lend(files *saved.Checkpoint, f func(*Saved) error) error {
	s := &Saved{ranks: files.Ranks, files: files}
	return errors.Join(f(s), s.Close())
}

// Ranks returns the number of ranks that took the checkpoint.
func (s *Saved) Ranks() int {
	if s == nil {
		return 0
	}
	return s.ranks
}

// with calls f on the files, unless they are closed.
func (s *Saved) with(f func(*saved.Checkpoint) error) error {
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
	}
	if s == nil || s.files == nil {
		return fmt.Errorf("%w: the checkpoint is not open", mpi.ErrArgument)
	}
	return f(s.files)
}

// Names returns, sorted, the names of all that a rank had registered or required. It returns
// none if there is no such rank or its file cannot be read, and Read then says why.
func (s *Saved) Names(rank int) (names []string) {
	_ = s.with(func(files *saved.Checkpoint) error {
		entries, err := files.Sections(rank)
		for _, e := range entries {
			if e.IsValue() {
				names = append(names, e.Name)
			}
		}
		return err
	})
	slices.Sort(names)
	return names
}

// Read sets the variable that ptr points to, to the value that a rank had under a name. Its type
// must be one that Restore would accept. A distributed array is read whole into a slice, in
// row-major order. Of a list, Read gives that rank's part.
func (s *Saved) Read(rank int, name string, ptr any) error {
	err := s.with(func(files *saved.Checkpoint) error {
		variable, err := saved.Variable(reflect.ValueOf(ptr))
		if err != nil {
			return err
		}
		return files.ReadInto(rank, name, variable)
	})
	if err != nil {
		return fmt.Errorf("ckpt: Read: %w", err)
	}
	return nil
}

// Close closes the checkpoint's files. It may be called again, and on nil.
func (s *Saved) Close() (err error) {
	_ = s.with(func(files *saved.Checkpoint) error {
		s.files, err = nil, files.Close()
		return nil
	})
	return err
}
