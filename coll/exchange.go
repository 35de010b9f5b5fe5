package coll

import (
	"fmt"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/pml"
	"github.com/shmrun/shmrun/request"
)

// An Exchange is a send and a receive that cannot deadlock each other, whatever
// their sizes and even if the send is synchronous. In an exchange with oneself the
// receive is posted first, which makes it a local copy that keeps the order of messages.
type Exchange struct {
	Send, Recv *call.Message
}

// Do returns the receive's status when both halves are complete.
func (x Exchange) Do(t pml.Transport, pool *request.Pool) (request.Status, error) {
	defer pool.Waiting(x.Send.Name)()
	recv := t.Start(pml.NewOp(pml.Recv, &call.Call{Message: *x.Recv, Pool: pool, Half: true}))
	_, err := t.Do(pml.NewOp(pml.Send, &call.Call{Message: *x.Send, Pool: pool, Half: true}))
	return x.finish(pool, recv, err)
}

// DoDirect is Do on an engine with no wrappers. It allocates nothing.
func (x Exchange) DoDirect(e *pml.Engine) (request.Status, error) {
	if e.TrySend(x.Send) {
		status, err := e.Recv(x.Recv)
		return status, outcome(nil, err)
	}
	if x.Send.Peer == x.Send.Group.Rank {
		recv := e.Irecv(x.Recv)
		return x.finish(e.Pool(), recv, e.Send(x.Send))
	}
	// The send first, so that the engine knows of it when it plans the receive.
	send, recv := e.Isend(x.Send), e.Irecv(x.Recv)
	_, err := await(e.Pool(), send, x.Send.Name)
	return x.finish(e.Pool(), recv, err)
}

func (x Exchange) finish(pool *request.Pool, recv request.Request, sendErr error) (request.Status, error) {
	if sendErr != nil {
		recv.Cancel()
	}
	status, err := await(pool, recv, x.Recv.Name)
	return status, outcome(sendErr, err)
}

// await is r.Wait as a part of the named call.
func await(pool *request.Pool, r request.Request, name string) (request.Status, error) {
	pool.Lock()
	defer pool.Unlock()
	return pool.Await(r, name)
}

// Start returns a request that completes, with the receive's status, when both
// halves have. Cancelling it cancels the receive.
func (x Exchange) Start(t pml.Transport, pool *request.Pool) request.Request {
	var (
		status           request.Status
		sendErr, recvErr error
		halves           atomic.Int32
	)
	recv := t.Start(pml.NewOp(pml.Recv, &call.Call{Message: *x.Recv, Pool: pool}))
	send := t.Start(pml.NewOp(pml.Send, &call.Call{Message: *x.Send, Pool: pool}))
	whole, complete := pool.Begin(request.General{Cancel: recv.Cancel})
	done := func() {
		if halves.Inc() == 2 {
			complete(status, outcome(sendErr, recvErr))
		}
	}
	pool.Absorb(whole, recv, func(s request.Status, err error) {
		status, recvErr = s, err
		done()
	})
	pool.Absorb(whole, send, func(_ request.Status, err error) {
		if sendErr = err; err != nil {
			recv.Cancel()
		}
		done()
	})
	return whole
}

// outcome says which half happened.
func outcome(sendErr, recvErr error) error {
	switch {
	case sendErr == nil && recvErr == nil:
		return nil
	case sendErr == nil:
		return fmt.Errorf("%w (the send completed; the receive failed)", recvErr)
	case recvErr == nil:
		return fmt.Errorf("%w (the receive completed; the send failed)", sendErr)
	}
	// The receive's error is not wrapped, since it is usually just our Cancel.
	return fmt.Errorf("%w (the send failed, and so did the receive: %v)", sendErr, recvErr) //nolint:errorlint // as said above
}
