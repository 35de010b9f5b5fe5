package pml

import (
	"errors"

	"github.com/shmrun/shmrun/internal/seal"
	"github.com/shmrun/shmrun/request"
)

// Stack is for package mpi. It wraps base so that the first wrapper is the
// outermost, and no wrapper can drop an error from below it.
func Stack(_ seal.Key, base Transport, wrappers []func(Transport) Transport) Transport {
	t := Transport(keeper{base})
	for i := range wrappers {
		t = keeper{wrappers[len(wrappers)-1-i](t)}
	}
	return t
}

// A keeper adds to its transport's result the error that the next keeper down
// returned last.
type keeper struct{ Transport }

func (k keeper) Do(op Op) (request.Status, error) {
	op.call.Err = nil
	return op.keep(k.Transport.Do(op))
}

func (k keeper) Start(op Op) request.Request {
	op.call.Err = nil
	r := k.Transport.Start(op)
	if !op.call.Pool.Then(r, op.keep) { // the wrapper has taken the result itself
		r = op.Completed(noStatus, nil)
		op.call.Pool.Then(r, op.keep)
	}
	return r
}

func (op Op) keep(status request.Status, err error) (request.Status, error) {
	if below := op.call.Err; below != nil && !errors.Is(err, below) {
		err = errors.Join(err, below)
	}
	op.call.Err = err
	return status, err
}
