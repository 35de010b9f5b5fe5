package mpitest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

// A rankTB is one rank's testing.TB.
type rankTB struct {
	testing.TB // the test's own, for its name, directories and environment

	world  *mpi.Comm
	out    io.Writer
	record func(outcome)
	ctx    context.Context
	cancel context.CancelFunc

	mu       sync.Mutex
	outcome  outcome
	helpers  map[string]bool // by function name
	cleanups []func()
}

// testKey finds the test's own TB in a rank's context.
type testKey struct{}

func newRankTB(t testing.TB, world *mpi.Comm, out io.Writer, record func(outcome)) *rankTB {
	ctx, cancel := context.WithCancel(context.WithValue(world.Context(), testKey{}, t))
	return &rankTB{TB: t, world: world, out: out, record: record, ctx: ctx, cancel: cancel, helpers: map[string]bool{}}
}

func (t *rankTB) Log(args ...any)                   { t.report(0, fmt.Sprintln(args...)) }
func (t *rankTB) Logf(format string, args ...any)   { t.report(0, fmt.Sprintf(format, args...)) }
func (t *rankTB) Error(args ...any)                 { t.report(failed, fmt.Sprintln(args...)) }
func (t *rankTB) Errorf(format string, args ...any) { t.report(failed, fmt.Sprintf(format, args...)) }
func (t *rankTB) Fail()                             { t.report(failed, "failed") }
func (t *rankTB) Fatal(args ...any)                 { t.report(failed|ended, fmt.Sprintln(args...)) }
func (t *rankTB) Fatalf(format string, args ...any) {
	t.report(failed|ended, fmt.Sprintf(format, args...))
}
func (t *rankTB) FailNow()         { t.report(failed|ended, "failed") }
func (t *rankTB) Skip(args ...any) { t.report(skipped|ended, fmt.Sprintln(args...)) }
func (t *rankTB) Skipf(format string, args ...any) {
	t.report(skipped|ended, fmt.Sprintf(format, args...))
}
func (t *rankTB) SkipNow() { t.report(skipped|ended, "skipped") }

func (t *rankTB) Failed() bool             { return t.has(failed) }
func (t *rankTB) Skipped() bool            { return t.has(skipped) }
func (t *rankTB) Output() io.Writer        { return t.out }
func (t *rankTB) Context() context.Context { return t.ctx }

func (t *rankTB) has(o outcome) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.outcome&o != 0
}

// report logs a message and adds to the outcome. Once the job has failed, a
// rank's errors only follow from the first cause, and are dropped.
func (t *rankTB) report(o outcome, message string) {
	t.mu.Lock()
	t.outcome |= o
	if o == 0 || !errors.Is(context.Cause(t.world.Context()), mpi.ErrAborted) {
		message = strings.ReplaceAll(strings.TrimSuffix(message, "\n"), "\n", "\n    ")
		fmt.Fprintf(t.out, "%s: rank %d: %s\n", t.site(), t.world.Rank(), message)
		t.record(o)
	}
	t.mu.Unlock()
	if o&ended != 0 {
		mpi.Abort(t.world, 1)
	}
}

// site returns the file and line that called one of t's methods, or the helper
// that did. Only report calls it.
func (t *rankTB) site() string {
	var pcs [64]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(4, pcs[:])])
	for {
		if frame, more := frames.Next(); !more || !t.helpers[frame.Function] {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
}

func (t *rankTB) Helper() {
	var pc [1]uintptr
	runtime.Callers(2, pc[:])
	frame, _ := runtime.CallersFrames(pc[:]).Next()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.helpers[frame.Function] = true
}

func (t *rankTB) Cleanup(f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cleanups = append(t.cleanups, f)
}

// cleanUp calls the cleanups, last added first, however each of them ends.
func (t *rankTB) cleanUp() {
	t.cancel()
	t.mu.Lock()
	last := len(t.cleanups) - 1
	if last < 0 {
		t.mu.Unlock()
		return
	}
	f := t.cleanups[last]
	t.cleanups = t.cleanups[:last]
	t.mu.Unlock()
	defer t.cleanUp()
	f()
}
