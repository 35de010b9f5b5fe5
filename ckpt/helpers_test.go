package ckpt_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/ckpt/internal/relay"
	"github.com/shmrun/shmrun/internal/store/storetest"
	"github.com/shmrun/shmrun/mpi"
)

// patience bounds every wait. It is far beyond what a loaded machine needs.
const patience = 2 * time.Minute

func long() bool { return os.Getenv("SHMRUN_TEST_LONG") == "1" }

// A site is a checkpoint directory, and what jobs have said about it.
type site struct {
	testing.TB
	dir     string
	tuning  string
	options []ckpt.Option

	mu       sync.Mutex
	remarks  strings.Builder
	warnings []error
}

func newSite(t testing.TB, options ...ckpt.Option) *site {
	return &site{TB: t, dir: filepath.Join(t.TempDir(), "saved"), options: options}
}

func (s *site) Write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.remarks.Write(b)
}

func (s *site) warn(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.warnings = append(s.warnings, err)
}

func (s *site) opts() []ckpt.Option {
	return append([]ckpt.Option{ckpt.FS(storetest.Disk{}), ckpt.Dir(s.dir), ckpt.Remarks(s), ckpt.OnError(s.warn)}, s.options...)
}

// run runs a job of goroutines, and forgets what earlier ones said.
func (s *site) run(ranks int, body func(*mpi.Comm) error) error {
	s.remarks.Reset()
	s.warnings = nil
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return mpi.RunContext(ctx, ranks, body, mpi.Tune(s.tuning))
}

// open is run for a body that starts after Open.
func (s *site) open(ranks int, body func(*mpi.Comm, *ckpt.Checkpointer) error) error {
	return s.run(ranks, func(world *mpi.Comm) error {
		cp, err := ckpt.Open(world, s.opts()...)
		if err != nil {
			return err
		}
		return errors.Join(body(world, cp), cp.Close())
	})
}

// started is run for a body that starts after Restore, with nothing registered.
func (s *site) started(ranks int, body func(*mpi.Comm, *ckpt.Checkpointer) error) error {
	return s.open(ranks, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		if _, err := cp.Restore(); err != nil {
			return err
		}
		return body(world, cp)
	})
}

// save leaves a checkpoint of what register registers, in a job that is not finished.
func (s *site) save(ranks int, register func(*ckpt.Checkpointer)) {
	s.Helper()
	wantError(s, s.open(ranks, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		register(cp)
		if _, err := cp.Restore(); err != nil {
			return err
		}
		return stop(cp)
	}), ckpt.ErrStopped)
}

// restore returns the error of a job that must find a checkpoint, and leaves it.
func (s *site) restore(ranks int, register func(*ckpt.Checkpointer)) error {
	err := s.open(ranks, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		register(cp)
		if restored, err := cp.Restore(); err != nil {
			return err
		} else if !restored {
			return errors.New("the job started afresh")
		}
		return ckpt.ErrStopped
	})
	if errors.Is(err, ckpt.ErrStopped) {
		return nil
	}
	return err
}

func stop(cp *ckpt.Checkpointer) error {
	if err := cp.Request(true); err != nil {
		return err
	}
	return cp.Save()
}

// relay runs package relay, and returns its result and the step that it began at.
func (s *site) relay(ranks int, job relay.Job) (result string, began int, _ error) {
	job.Options, began = s.opts(), -1
	atStep := job.AtStep
	job.AtStep = func(cp *ckpt.Checkpointer, rank, step int) error {
		if rank == 0 && began < 0 {
			began = step
		}
		if atStep == nil {
			return nil
		}
		return atStep(cp, rank, step)
	}
	err := s.run(ranks, func(world *mpi.Comm) error {
		ours, err := job.Run(world)
		if world.Rank() == 0 {
			result = ours
		}
		return err
	})
	return result, began, err
}

// unbroken returns the result of a job with no checkpoints.
func unbroken(t testing.TB, ranks int, job relay.Job) string {
	t.Helper()
	job.AtStep = nil
	result, _, err := newSite(t, ckpt.Dir(""), ckpt.Remarks(io.Discard)).relay(ranks, job)
	must(t, err)
	return result
}

// savesAt has a relay call Save at some steps, and stop at the last of them.
func savesAt(steps ...int) func(*ckpt.Checkpointer, int, int) error {
	return func(cp *ckpt.Checkpointer, _, step int) error {
		switch {
		case step == steps[len(steps)-1]:
			return stop(cp)
		case slices.Contains(steps, step):
			return cp.Save()
		}
		return nil
	}
}

// files returns the contents of everything under the site's directory.
func (s *site) files() map[string]string {
	s.Helper()
	files := map[string]string{}
	must(s, filepath.WalkDir(s.dir, func(path string, d fs.DirEntry, err error) error {
		var data []byte
		if err == nil && !d.IsDir() {
			data, err = os.ReadFile(path)
		}
		files[path] = string(data)
		return err
	}))
	return files
}

// unchanged checks that f leaves the directory as it was.
func (s *site) unchanged(f func()) {
	s.Helper()
	before := s.files()
	if f(); !maps.Equal(before, s.files()) {
		s.Error("the directory has changed")
	}
}

func (s *site) wantGenerations(want ...string) {
	s.Helper()
	got, err := fs.Glob(os.DirFS(s.dir), "gen-*")
	if must(s, err); !slices.Equal(got, want) {
		s.Errorf("the directory has %v, want %v", got, want)
	}
}

func (s *site) wantRemark(text string) {
	s.Helper()
	if got := s.remarks.String(); !strings.Contains(got, text) || strings.Count(got, "\n") != 1 {
		s.Errorf("the job said %q, want one line with %q", got, text)
	}
}

// wantWarning checks that the last job gave just one.
func (s *site) wantWarning(kind error, texts ...string) {
	s.Helper()
	if len(s.warnings) != 1 {
		s.Fatalf("the warnings are %q, want one", s.warnings)
	}
	wantError(s, s.warnings[0], kind, texts...)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError may be called by a rank. The kind may be nil.
func wantError(t testing.TB, err, kind error, texts ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Errorf("got error %v, want %v with %q", err, kind, texts)
		return
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("got error %v, want one with %q", err, text)
		}
	}
}
