// Package mpi passes messages between the ranks of a job on one host. Ranks are
// processes that shmrun starts ([Main]) or goroutines of one process ([Run]).
//
// Whatever communicates is a function that takes the communicator first. The
// other arguments keep MPI's order, with counts and datatypes taken from slices.
// A call whose name starts with I does not wait. Except for the probes, it returns
// a [Request], and delivers any result, and any error, when that is waited for.
// What its blocking form would return, it stores through a pointer.
//
// # Types
//
// A buffer's element type holds no pointers; [SendValue] and its kin carry the
// types that do. Sender and receiver must use types of the same layout, whatever
// their names; []byte matches anything, and so does an empty message. A receive
// that fails on type, length or decoding still consumes its message and returns a
// valid [Status].
//
// # Goroutines
//
// Every call is safe from any goroutine. The caller orders the collectives on
// one communicator. Operations progress while their rank computes or blocks on
// something else. A blocking call borrows its slices until it returns, and a
// nonblocking one until its request is complete.
//
// # Cancellation
//
// The calls on a communicator from [Comm.WithContext] end with the context.
// Matching is the commit point: a matched operation runs to its end and returns
// its own result, and an error that wraps [ErrCanceled] means that nothing was
// delivered or consumed. A collective that ends so cannot be repeated, and its error
// also wraps [ErrBroken].
//
// # Collectives
//
// Every member of a communicator calls the same collectives in the same order,
// with the same root, length, type and operation, and blocking or not alike. If
// they disagree, a rank that sees it gets [ErrMismatch]. That, or a context
// ending, breaks the communicator: its collectives then fail with [ErrBroken] on
// every member, while its point-to-point calls go on. A call that every member
// has had refused for a bad argument breaks nothing.
//
// Reductions combine as one binary tree over the ranks, so on shared memory the
// bits of a result depend only on the inputs and the number of ranks.
package mpi
