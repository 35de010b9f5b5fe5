//go:build mpi

package sysmpi

import (
	"fmt"
	"slices"
	"syscall"
	"time"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/sysmpi/libmpi"
)

// Fail ends the rank's operations, and makes it refuse new ones. The other ranks
// learn of it only through Abort.
func (t *Transport) Fail(_ int, cause string) {
	t.pool.Lock()
	defer t.pool.Unlock()
	t.noteFailure(fmt.Errorf("rank %d failed: %s", t.world.Rank, cause))
	t.abandon()
}

// outputLimit bounds Abort's wait for a launcher that has stopped reading.
const outputLimit = time.Second

// Abort ends every process of the job, unless Close has stopped the library.
func (t *Transport) Abort(code int) {
	// MPICH's launcher drops the output that it has not read when it hears of an
	// abort, and the last of that is the cause.
	host.AwaitReader(syscall.Stderr, outputLimit)
	host.AwaitReader(syscall.Stdout, outputLimit)

	t.pool.Lock()
	defer t.pool.Unlock()
	if !t.stopped {
		libmpi.Abort(code)
	}
}

// check fails the rank for an error that belongs to none of the user's calls.
func (t *Transport) check(err error) {
	if err != nil {
		t.noteFailure(err)
	}
}

// noteFailure records the rank's first failure. The next poll fails the pending
// requests, so a caller need only return.
func (t *Transport) noteFailure(cause error) {
	if t.failure == nil {
		t.failure = cause
		t.onFail(t.errAborted())
		t.pool.Interrupt()
	}
}

func (t *Transport) errAborted() error {
	return fmt.Errorf("mpi: rank %d: %w: %w", t.world.Rank, fault.ErrAborted, t.failure)
}

// abandoned keeps a failed rank's ops reachable, because the garbage collector panics on
// a runtime.Pinner that still has pins.
var abandoned []*op //nolint:unused // holding them is its use

// abandon fails every request. Their operations keep their buffers pinned, because
// the library is never polled again and so never lets go of them.
func (t *Transport) abandon() {
	abandoned = t.ops
	for _, o := range slices.Backward(t.active) {
		if s := o.slot; s != nil {
			o.slot, s.Work = nil, nil
			t.pool.Complete(s, noStatus, o.Errorf(fault.ErrAborted, "%w", t.failure))
		}
	}
	t.pool.Abort(t.errAborted())
}
