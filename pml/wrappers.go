package pml

import (
	"errors"
	"slices"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// Stack is for this module's core. It returns a transport that passes each call through
// the program's wrappers and then to below. The first wrapper is the outermost, and no
// wrapper can drop an error that came from under it.
func Stack(below call.Transport, pool *request.Pool, wrappers []func(Transport) Transport) call.Transport {
	t := Transport(keeper{outlet{below}})
	for _, wrap := range slices.Backward(wrappers) {
		t = keeper{wrap(t)}
	}
	return inlet{t, pool}
}

// A wrappedCall is what an Op refers to. It is on the heap, since a wrapper may keep it.
type wrappedCall struct {
	call.Call
	pool *request.Pool
	err  error // that the layer below returned last
}

// An inlet turns the core's calls into the wrappers' operations.
type inlet struct {
	top  Transport
	pool *request.Pool
}

func (i inlet) op(c call.Call) Op                      { return Op{&wrappedCall{Call: c, pool: i.pool}} }
func (i inlet) Do(c call.Call) (request.Status, error) { return i.top.Do(i.op(c)) }
func (i inlet) Start(c call.Call) request.Request      { return i.top.Start(i.op(c)) }

// An outlet turns the wrappers' operations back into calls.
type outlet struct{ below call.Transport }

func (o outlet) Do(op Op) (request.Status, error) { return o.below.Do(op.call.Call) }
func (o outlet) Start(op Op) request.Request      { return o.below.Start(op.call.Call) }

// A keeper surrounds each wrapper. If the wrapper's result leaves out the error that the
// layer below returned last, the keeper joins it back in.
type keeper struct{ Transport }

func (k keeper) Do(op Op) (request.Status, error) {
	op.call.err = nil
	return op.keep(k.Transport.Do(op))
}

func (k keeper) Start(op Op) request.Request {
	op.call.err = nil
	r := k.Transport.Start(op)
	if !op.call.pool.Then(r, op.keep) { // the wrapper has taken the result itself
		r = op.Completed(noStatus, nil)
		op.call.pool.Then(r, op.keep)
	}
	return r
}

func (op Op) keep(status request.Status, err error) (request.Status, error) {
	if below := op.call.err; below != nil && !errors.Is(err, below) {
		err = errors.Join(err, below)
	}
	op.call.err = err
	return status, err
}
