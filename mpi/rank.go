package mpi

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/check"
	"github.com/shmrun/shmrun/internal/fault"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/seal"
	"github.com/shmrun/shmrun/pml"
)

// Exit codes.
const (
	exitError   = 1
	exitPanic   = 2
	exitStopped = 75
)

// A rank is what all of one rank's communicators have in common.
type rank struct {
	coll.Base
	world   *Comm
	system  *systemTransport // nil on shared memory
	link    link
	wrapped pml.Transport  // nil if there are no wrappers
	checker *check.Checker // nil unless the job is checked
	ctx     context.Context
	cancel  context.CancelCauseFunc
	leave   func(*RankError) // ends the process or the goroutine, for Abort

	groups atomic.Uint64 // how many this rank has numbered
	roster roster
	memory memory
	files  files

	finalized atomic.Bool
	failure   atomic.Pointer[RankError]

	mu     sync.Mutex
	atExit []func(outcome error) error
}

// A link is a rank's tie to the rest of its job.
type link interface {
	// finish leaves the job in good order, or says why it could not.
	finish() error
	// fail ends the job, unless it has already failed.
	fail(code int, cause string)
}

// A segmentLink is the link of a rank on shared memory.
type segmentLink struct{ engine *pml.Engine }

func (l segmentLink) finish() error { return l.engine.Close() }

func (l segmentLink) fail(code int, cause string) {
	m := l.engine.Member()
	if !m.Job().Failed() {
		m.Record(code, cause)
		m.Job().Fail(m.Rank())
	}
}

// newRank starts a rank that has joined its job. Its context takes only values
// from ctx.
func newRank(ctx context.Context, m *job.Member, o *options) *rank {
	r := &rank{}
	r.ctx, r.cancel = context.WithCancelCause(job.NewContext(context.WithoutCancel(ctx), m.Job()))
	e := pml.NewEngine(m, r.cancel)
	r.Base, r.link = coll.Base{Transport: e, Pool: e.Pool(), Engine: e}, segmentLink{e}
	r.open(call.World(m.Rank(), m.Job().Config.Ranks), o)
	return r
}

// open stacks the wrappers and makes the world.
func (r *rank) open(world *call.Group, o *options) {
	wrappers := slices.Clip(o.wrappers)
	if o.recorder != nil {
		wrappers = append(wrappers, r.trace(o.recorder))
	}
	if o.check {
		wrappers = append(wrappers, r.check())
	}
	if len(wrappers) != 0 {
		r.wrapped = pml.Stack(seal.Key{}, r.Transport, wrappers)
	}
	r.ctx = r.bridged()
	r.world = r.newComm(world, r.NewWorld(world))
}

// top returns the transport that operations enter by.
func (r *rank) top() pml.Transport {
	if r.wrapped != nil {
		return r.wrapped
	}
	return r.Transport
}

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
