// Package fault holds the sentinel errors and gives every error one shape:
// the rank, the call, the kind of failure and the offending value.
package fault

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The sentinels. Package mpi exports and documents them.
var (
	ErrArgument  = errors.New("bad argument")
	ErrTruncated = errors.New("message truncated")
	ErrType      = errors.New("wrong type")
	ErrMismatch  = errors.New("ranks disagree")
	ErrCanceled  = errors.New("canceled")
	ErrBroken    = errors.New("communicator broken")
	ErrPeerDone  = errors.New("peer has finished")
	ErrAborted   = errors.New("job aborted")
	ErrNoMemory  = errors.New("out of shared memory")
	ErrStopped   = errors.New("stopped after a checkpoint")
)

// New returns an error of the given kind from a call on a rank of the world.
// The detail may wrap a further cause with %w.
func New(kind error, rank int, call, format string, args ...any) error {
	detail := fmt.Errorf(format, args...)
	return &callError{fmt.Errorf("mpi: rank %d: %s: %w: %w", rank, call, kind, detail), kind, detail}
}

// Split returns the kind and the detail that New was given for err, or else err twice.
func Split(err error) (kind, detail error) {
	if e, ok := errors.AsType[*callError](err); ok {
		return e.kind, e.detail
	}
	return err, err
}

// A callError is what New returns.
type callError struct {
	error
	kind, detail error
}

func (e *callError) Unwrap() error { return e.error }

// OnlyCollective reports whether err consists only of ErrMismatch and ErrBroken. Those
// say that a collective failed because of some member, which need not be this one.
func OnlyCollective(err error) bool {
	switch err := err.(type) { //nolint:errorlint // every branch counts, not just the first that matches
	case *callError:
		return errors.Is(err.kind, ErrMismatch) || errors.Is(err.kind, ErrBroken)
	case interface{ Unwrap() error }:
		return OnlyCollective(err.Unwrap())
	case interface{ Unwrap() []error }:
		return !slices.ContainsFunc(err.Unwrap(), func(inner error) bool { return !OnlyCollective(inner) })
	}
	return false
}

// WithoutRank takes the rank out of the text of its errors, for a line that has
// already named it.
func WithoutRank(text string, rank int) string {
	return strings.ReplaceAll(text, fmt.Sprintf("mpi: rank %d: ", rank), "mpi: ")
}

// WhyEnded returns an error that wraps a context's error and its cause.
func WhyEnded(ctx context.Context) error {
	if err, cause := ctx.Err(), context.Cause(ctx); cause != err { //nolint:errorlint // asks whether they are one value
		return fmt.Errorf("%w: %w", err, cause)
	}
	return ctx.Err()
}

// ExitStopped is the exit code of a rank that a checkpoint has stopped.
const ExitStopped = 75

// ExitBadAddress is the exit code that a shell shows for SIGSEGV.
const ExitBadAddress = 139

// BadAddress describes the panic of a goroutine that has touched a bad address under
// debug.SetPanicOnFault. It returns nil for any other.
func BadAddress(cause any) error {
	if bad, ok := cause.(interface{ Addr() uintptr }); ok {
		return fmt.Errorf("cannot access the memory at %#x; a pointer or a count is wrong", bad.Addr())
	}
	return nil
}
