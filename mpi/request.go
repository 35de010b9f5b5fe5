package mpi

import (
	"github.com/shmrun/shmrun/request"
)

// Special values of a rank, a tag, an index or a colour.
const (
	AnySource = request.AnySource // a receive that takes any sender
	AnyTag    = request.AnyTag    // a receive that takes any tag
	ProcNull  = request.ProcNull  // a rank with which every operation succeeds at once, moving nothing
	Undefined = request.Undefined // no index, rank or colour
)

// Status describes a message, in the int fields Source, Tag and Count.
type Status = request.Status

// A Request is an operation that may still be in progress. It is a small value
// with the methods [request.Request.Wait], [request.Request.Test],
// [request.Request.Cancel], [request.Request.Free], [request.Request.Done] and
// [request.Request.OnComplete]. The zero Request, and every copy of one that has
// been waited for or freed, is the null request.
type Request = request.Request

// WaitAll waits for every request, even if some fail. Its error joins theirs,
// each with its index.
func WaitAll(rs ...Request) error { return request.WaitAll(rs...) }

// WaitStatuses is WaitAll that also stores each request's status in sts, which
// is at least as long as rs.
func WaitStatuses(sts []Status, rs ...Request) error { return request.WaitStatuses(sts, rs...) }

// WaitAny waits for one request that is not null, and returns its index and
// result. If all are null the index is Undefined. Requests that are complete take
// turns, so none starves.
//
// A call scans all of rs, and later calls return the other complete requests that it
// found without scanning again, if they are still at the same indices. So n requests
// that complete one at a time cost n scans. For time in proportion to n, use WaitAll,
// or have each request's OnComplete send its index to a channel with room for all.
func WaitAny(rs ...Request) (index int, status Status, err error) { return request.WaitAny(rs...) }

// WaitSome waits for one request that is not null, and returns the indices and
// statuses of all that are then complete, or none if all are null. Its error is
// as WaitAll's.
func WaitSome(rs ...Request) (indices []int, sts []Status, err error) { return request.WaitSome(rs...) }

// TestAll reports whether every request is complete, and if so returns what
// WaitAll would. If not, it changes none of them.
func TestAll(rs ...Request) (done bool, err error) { return request.TestAll(rs...) }

// TestAny is WaitAny that reports false, and Undefined, instead of waiting.
func TestAny(rs ...Request) (index int, status Status, done bool, err error) {
	return request.TestAny(rs...)
}

// TestSome is WaitSome that returns none instead of waiting.
func TestSome(rs ...Request) (indices []int, sts []Status, err error) { return request.TestSome(rs...) }

// NewRequest returns a generalized request: one that the program completes, by
// calling complete from any goroutine, and that mixes with the rank's others in
// any wait. Only the first call of complete counts.
//
// Cancelling the request while it is pending calls cancel, which should lead to
// its completion. Once it is complete, and waited for or freed, free is called.
// Either may be nil. If the job fails or the rank finishes first, the request is
// cancelled and completes with that error. If cancel or free panics or ends its
// goroutine, the job fails.
func NewRequest(c *Comm, cancel, free func()) (r Request, complete func(Status, error)) {
	return c.core().Owner().NewRequest(cancel, free)
}
