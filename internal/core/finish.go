package core

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/tools/hang"
)

// Exit codes.
const (
	exitError   = 1
	exitPanic   = 2
	exitStopped = fault.ExitStopped
)

// finishing is the name of the call in which a rank ends.
const finishing = "Finalize"

// A Failure is how a rank ended, if it did not succeed. It converts to mpi.RankError.
type Failure struct {
	Rank int   // in the world
	Code int   // the exit code that the rank has, or would have as a process
	Err  error // what it returned, or a description of its panic or Abort
}

// Error returns Err's text, after the rank unless that text begins by naming it.
func (f *Failure) Error() string {
	text, rank := fmt.Sprint(f.Err), fmt.Sprintf("rank %d: ", f.Rank)
	if strings.HasPrefix(text, "mpi: "+rank) {
		return text
	}
	return rank + text
}

func (f *Failure) Unwrap() error { return f.Err }

// panic returns the panic that ended the rank, or nil.
func (f *Failure) panic() *fault.Panic {
	p, _ := f.Err.(*fault.Panic) //nolint:errorlint // one that the rank merely returned has not ended it
	return p
}

// Finalize finishes a rank that Init started.
func (r *Rank) Finalize() error {
	if r.finalized.Swap(true) {
		return fault.New(fault.ErrArgument, r.world.Rank(), finishing, "the rank has already called Finalize")
	}
	return r.finalize(nil)
}

// Abort ends the job with the low eight bits of an exit code, or 1, and does not return.
func (r *Rank) Abort(code int) { r.Die(code, fmt.Errorf("called Abort with code %d", code)) }

// Die is Abort with a cause.
func (r *Rank) Die(code int, cause error) {
	r.fail(cmp.Or(code&0xff, exitError), cause)
	r.exit(r.failure.Load())
}

// enter marks, for package site, where a stack passes into the user's program.
//
//go:noinline
func enter(f func(*Comm) error, world *Comm) error { return f(world) }

// live runs the rank's body and finishes the rank. However the body ends, done
// is called, with nil for success.
func (r *Rank) live(f func(*Comm) error, done func(*Failure)) {
	code, err := exitError, errors.New("its goroutine exited without returning")
	defer func() {
		if cause := recover(); cause != nil {
			code, err = exitPanic, &fault.Panic{Cause: cause, Stack: debug.Stack()}
		}
		done(r.conclude(code, err))
	}()
	err = enter(f, r.world)
}

// conclude ends a rank whose body has ended with err.
func (r *Rank) conclude(code int, err error) *Failure {
	stopped := code == exitError && errors.Is(err, fault.ErrStopped)
	if r.Engine != nil && fault.OnlyCollective(err) {
		r.awaitBetterCause()
	}
	if err != nil && !stopped {
		r.fail(code, err)
	}
	if !r.finalized.Swap(true) {
		if err := r.finalize(err); err != nil {
			r.fail(exitError, err)
		}
	}
	if failure := r.failure.Load(); failure != nil || !stopped {
		return failure
	}
	return &Failure{Rank: r.world.Rank(), Code: exitStopped, Err: err}
}

// awaitBetterCause lets another rank fail the job first. One that returns an error
// or panics still runs its deferred collectives, and the mismatch that those cause
// here must not hide its error. The wait ends once no rank is on its way out.
func (r *Rank) awaitBetterCause() {
	const limit = time.Second // for a rank that computes
	j := r.Job()
	wait, end := r.Pool.Begin(progress.General{})
	go func() {
		for began := time.Now(); !j.Failed() && !hang.AllBlocked(j) && time.Since(began) < limit; {
			time.Sleep(time.Millisecond)
		}
		end(noStatus, nil)
	}()
	_, _ = r.Pool.WaitIn(wait, finishing) // it ends with no error
}

// fail makes err the rank's failure, unless it has one, and so ends the job.
func (r *Rank) fail(code int, err error) {
	r.failure.CompareAndSwap(nil, &Failure{Rank: r.world.Rank(), Code: code, Err: err})
	first := r.failure.Load()
	cause := first.Err.Error()
	if p := first.panic(); p != nil {
		cause = p.Headline()
	}
	r.base.Fail(first.Code, cause)
}

// finalize leaves the job, after a body that ended with outcome.
func (r *Rank) finalize(outcome error) error {
	r.abandonLocks() // first, since a hook may wait for a rank that waits for a lock
	err := r.runExitHooks(outcome)
	if err != nil {
		r.fail(exitError, err)
	}
	r.leaveWindows()
	err = errors.Join(err, r.close())
	r.cancel(nil)
	return err
}

// OnExit has f called once, last added first, as the rank ends in any way but a
// kill. The outcome is nil if its body succeeded. If it did, or was stopped, f
// can still communicate, and f's error fails the job.
func (r *Rank) OnExit(f func(outcome error) error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.atExit = append(r.atExit, f)
}

func (r *Rank) runExitHooks(outcome error) (err error) {
	r.mu.Lock()
	hooks := r.atExit
	r.atExit = nil
	r.mu.Unlock()
	for _, hook := range slices.Backward(hooks) {
		err = errors.Join(err, hook(outcome))
	}
	return err
}
