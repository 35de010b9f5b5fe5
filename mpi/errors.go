package mpi

import (
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/core"
)

// Errors name the rank, the call and the offending value, and wrap one of these
// for errors.Is.
var (
	// ErrArgument is a bad rank, tag, root, length or operation, or a call on a
	// communicator that has been freed. The call did nothing.
	ErrArgument = fault.ErrArgument
	// ErrTruncated is a message longer than its receive's buffer, which holds
	// the start of it.
	ErrTruncated = fault.ErrTruncated
	// ErrType is a type that cannot be sent, or a message of another type.
	ErrType = fault.ErrType
	// ErrMismatch is a disagreement between ranks about a collective.
	ErrMismatch = fault.ErrMismatch
	// ErrCanceled is an operation that was withdrawn before it matched. If a
	// context ended it, the error wraps the context's too. A collective's also wraps
	// ErrBroken, because it cannot be repeated.
	ErrCanceled = fault.ErrCanceled
	// ErrBroken is a collective on a communicator where one has failed.
	ErrBroken = fault.ErrBroken
	// ErrPeerDone is a call that names a rank that has finished.
	ErrPeerDone = fault.ErrPeerDone
	// ErrAborted is any call after the job has failed.
	ErrAborted = fault.ErrAborted
	// ErrNoMemory is a request for more than the shared heap has left, or than the
	// machine, a cgroup or a ulimit allows.
	ErrNoMemory = fault.ErrNoMemory
)

// A RankError is the first failure of a job that Run started.
type RankError struct {
	Rank int   // in the world
	Code int   // the exit code that the rank would have had as a process
	Err  error // what it returned, or a description of its panic or Abort
}

// Error returns Err's text, after the rank unless that text begins by naming it.
func (e *RankError) Error() string { return (*core.Failure)(e).Error() }

// Unwrap returns e.Err.
func (e *RankError) Unwrap() error { return e.Err }
