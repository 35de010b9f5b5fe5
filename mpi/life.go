package mpi

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/tools/hang"
)

// Exit codes.
const (
	exitError   = 1
	exitPanic   = 2
	exitStopped = 75
)

// enter marks, for package site, where a stack passes into the user's program.
//
//go:noinline
func enter(f func(*Comm) error, world *Comm) error { return f(world) }

// live runs the rank's body and finishes the rank. However the body ends, done
// is called, with nil for success.
func (r *rank) live(f func(*Comm) error, done func(*RankError)) {
	code, err := exitError, errors.New("its goroutine exited without returning")
	defer func() {
		if cause := recover(); cause != nil {
			code, err = exitPanic, &panicError{cause, debug.Stack()}
		}
		done(r.conclude(code, err))
	}()
	err = enter(f, r.world)
}

// conclude ends a rank whose body has ended with err.
func (r *rank) conclude(code int, err error) *RankError {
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
	return &RankError{Rank: r.world.Rank(), Code: exitStopped, Err: err}
}

// awaitBetterCause lets another rank fail the job first. One that returns an error
// or panics still runs its deferred collectives, and the mismatch that those cause
// here must not hide its error. The wait ends once no rank is on its way out.
func (r *rank) awaitBetterCause() {
	const limit = time.Second // for a rank that computes
	j := r.Engine.Member().Job()
	wait, end := r.Pool.Begin(progress.General{})
	go func() {
		for began := time.Now(); !j.Failed() && !hang.AllBlocked(j) && time.Since(began) < limit; {
			time.Sleep(time.Millisecond)
		}
		end(noStatus, nil)
	}()
	_, _ = r.Pool.WaitIn(wait, "Finalize") // it ends with no error
}

// fail makes err the rank's failure, unless it has one, and so ends the job.
func (r *rank) fail(code int, err error) {
	r.failure.CompareAndSwap(nil, &RankError{Rank: r.world.Rank(), Code: code, Err: err})
	first := r.failure.Load()
	cause := first.Err.Error()
	if p, ok := errors.AsType[*panicError](first.Err); ok {
		cause = p.headline()
	}
	r.link.fail(first.Code, cause)
}

// finalize leaves the job, after a body that ended with outcome.
func (r *rank) finalize(outcome error) error {
	err := r.runExitHooks(outcome)
	if err != nil {
		r.fail(exitError, err)
	}
	err = errors.Join(err, r.link.finish())
	r.cancel(nil)
	return err
}

// onExit has f called once, last added first, as the rank ends in any way but a
// kill. The outcome is nil if its body succeeded. If it did, or was stopped, f
// can still communicate, and f's error fails the job.
func (r *rank) onExit(f func(outcome error) error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.atExit = append(r.atExit, f)
}

func (r *rank) runExitHooks(outcome error) (err error) {
	r.mu.Lock()
	hooks := r.atExit
	r.atExit = nil
	r.mu.Unlock()
	for _, hook := range slices.Backward(hooks) {
		err = errors.Join(err, hook(outcome))
	}
	return err
}

// A panicError is a panic in a rank's body.
type panicError struct {
	cause any
	stack []byte
}

func (p *panicError) headline() string { return fmt.Sprintf("panic: %v", p.cause) }

func (p *panicError) Error() string { return fmt.Sprintf("%s\n\n%s", p.headline(), p.stack) }

func (p *panicError) Unwrap() error {
	err, _ := p.cause.(error)
	return err
}
