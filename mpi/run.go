package mpi

import (
	"context"

	"github.com/shmrun/shmrun/internal/core"
)

// Run calls f on each rank of a new job of up to 1,024 goroutines, and waits for
// them all. It never exits the process.
//
// A rank's error, panic, runtime.Goexit or Abort makes the others' calls fail
// with ErrAborted, and Run returns that first cause as a *RankError. Once it has
// returned, nothing touches a user's buffer. Concurrent Runs share nothing,
// install no signal handlers and ignore the SHMRUN_ variables.
func Run(ranks int, f func(world *Comm) error, opts ...Option) error {
	return RunContext(context.Background(), ranks, f, opts...)
}

// RunContext is Run for a job that fails when ctx ends. Its ranks' calls, and
// RunContext itself, then return errors that wrap ErrAborted and the context's.
// The ranks' contexts have ctx's values.
func RunContext(ctx context.Context, ranks int, f func(world *Comm) error, opts ...Option) error {
	err := core.Run(ctx, ranks, gather(opts), func(world *core.Comm) error { return f((*Comm)(world)) })
	if failure, ok := err.(*core.Failure); ok { //nolint:errorlint // only the error itself changes type
		return (*RankError)(failure)
	}
	return err
}
