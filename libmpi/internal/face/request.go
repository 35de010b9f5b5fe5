//go:build linux

package face

import (
	"cmp"
	"errors"
	"sync"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
)

// An operation is what an MPI_Request stands for. It keeps the result of the core's request,
// which can be taken only once, whereas a program may look before it completes the request.
type operation struct {
	handle int
	comm   *comm // whose handler gets its error; may be nil
	inner  core.Request
	copy   core.Request // the send of a buffered message, which goes on after the operation has finished
	unit   int          // the bytes in an element of its status's count
	sends  bool
	state  state
	status core.Status
	err    error

	restart    func(*operation) // nil unless it is persistent
	release    func()           // called as its handle is freed; may be nil
	partitions *partitions      // nil unless it is partitioned
	general    *generalized     // nil unless the program completes it
}

type state uint8

const (
	inactive state = iota // persistent, and not started
	pending
	finished // it has its result
)

var (
	requests = table[operation]{noun: "request", class: abi.ErrRequest, null: abi.RequestNull}
	spare    = sync.Pool{New: func() any { return new(operation) }}
)

func newOperation(c *comm, inner core.Request, unit int) *operation {
	r := spare.Get().(*operation)
	r.comm, r.unit = c, unit
	r.begin(inner)
	return r
}

func (r *operation) begin(inner core.Request) {
	if r.inner, r.state = inner, pending; inner == (core.Request{}) {
		r.finish(inner.Wait())
	}
}

func (r *operation) finish(status core.Status, err error) {
	r.state, r.status, r.err = finished, status, err
}

func (r *operation) await(name string) {
	if r.state == pending {
		defer process.rank.Pool.Waiting(name)()
		r.finish(process.rank.Pool.WaitIn(r.inner, name))
	}
}

func (r *operation) register(out ref) {
	r.handle = requests.add(r)
	out.set(r.handle)
}

func (r *operation) recycle() {
	*r = operation{}
	spare.Put(r)
}

// begun gives the program a request for an operation on c.
func (c *comm) begun(inner core.Request, unit int, out ref) {
	newOperation(c, inner, unit).register(out)
}

// persistent gives the program a request that it can start again and again.
func (c *comm) persistent(restart func() core.Request, release func(), unit int, out ref) {
	(&operation{comm: c, unit: unit, restart: func(r *operation) { r.begin(restart()) }, release: release}).register(out)
}

// conclude stores the status of a finished operation, and returns its failure or nil.
func (r *operation) conclude(s *status) *failure {
	if r.general != nil && r.err == nil {
		return r.general.query(s)
	}
	switch s.set(r.status, r.unit); {
	case r.err == nil:
		return nil
	case errors.Is(r.err, fault.ErrCanceled):
		if s != nil {
			setCancelled(s, 1)
		}
		return nil
	}
	e := failureOf(r.err)
	if r.comm != nil {
		e.subject = &r.comm.object
	}
	return e
}

// raise ends the call with a failure, unless that is nil.
func (e *failure) raise() {
	if e != nil {
		panic(e)
	}
}

// retire is conclude for a call that completes the program's request.
func (r *operation) retire(handle ref, s *status) *failure {
	e := r.conclude(s)
	if r.copy.Free(); r.restart != nil {
		r.state = inactive
		return e
	}
	if r.general != nil {
		e = cmp.Or(r.general.free(), e)
	}
	if requests.release(handle); r.release != nil {
		r.release()
	}
	r.recycle()
	return e
}

func start(handle ref) {
	r := requests.get(handle.get())
	if r.state != inactive {
		r.comm.raise(abi.ErrRequest, "the request is not persistent, or is still active")
	}
	r.restart(r)
}

func startAll(count int, handles array) {
	for i := range validCount(count) {
		start(handles.ref(i))
	}
}

func cancel(handle ref) {
	switch r := requests.get(handle.get()); {
	case r.general != nil:
		r.general.cancel()
	case r.sends && r.state != inactive:
		r.cancelSend()
	default:
		r.inner.Cancel()
	}
}

// cancelSend withdraws a send, or recalls its message if it has completed.
func (r *operation) cancelSend() {
	const name = "MPI_Cancel"
	if r.copy != (core.Request{}) {
		r.begin(r.copy)
		r.copy = core.Request{}
	}
	if process.rank.Pool.Pending(r.inner) {
		r.inner.Cancel()
	} else if r.await(name); r.err == nil {
		r.begin(process.rank.Engine.Recall(name, r.comm.core.Group(), r.status))
	}
}

func requestFree(handle ref) {
	r := requests.get(handle.get())
	r.inner.Free()
	r.copy.Free()
	if r.general != nil {
		handle.set(abi.RequestNull)
		r.general.abandon(r.handle)
		return
	}
	if requests.release(handle); r.release != nil {
		r.release()
	}
	r.recycle()
}
