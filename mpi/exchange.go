package mpi

import (
	"fmt"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/seal"
	"github.com/shmrun/shmrun/pml"
	"github.com/shmrun/shmrun/request"
)

// An exchange is a send and a receive that cannot deadlock each other, whatever
// their sizes and even if the send is synchronous. In an exchange with oneself the
// receive is posted first, which makes it a local copy that keeps the order of messages.
type exchange struct{ out, in *call.Message }

// do returns the receive's status when both halves are complete.
func (x exchange) do(c *Comm) (Status, error) {
	t, pool := c.rank.top(), c.rank.Pool
	defer pool.Waiting(x.out.Name)()
	out, in := c.describe(x.out), c.describe(x.in)
	out.Half, in.Half = true, true
	recv := t.Start(pml.NewOp(seal.Key{}, pml.Recv, in))
	_, err := t.Do(pml.NewOp(seal.Key{}, pml.Send, out))
	return x.finish(pool, recv, err)
}

// direct is do on an engine with no wrappers. It allocates nothing.
func (x exchange) direct(e *pml.Engine) (Status, error) {
	if e.TrySend(x.out) {
		status, err := e.Recv(x.in)
		return status, whichHalf(nil, err)
	}
	if x.out.Peer == x.out.Group.Rank {
		recv := e.Irecv(x.in)
		return x.finish(e.Pool(), recv, e.Send(x.out))
	}
	// The send first, so that the engine knows of it when it plans the receive.
	send, recv := e.Isend(x.out), e.Irecv(x.in)
	_, err := e.Pool().WaitIn(send, x.out.Name)
	return x.finish(e.Pool(), recv, err)
}

func (x exchange) finish(pool *request.Pool, recv Request, sendErr error) (Status, error) {
	if sendErr != nil {
		recv.Cancel()
	}
	status, err := pool.WaitIn(recv, x.in.Name)
	return status, whichHalf(sendErr, err)
}

// start returns a request that completes, with the receive's status, when both
// halves have. Cancelling it cancels the receive.
func (x exchange) start(c *Comm) Request {
	t, pool := c.rank.top(), c.rank.Pool
	var (
		status           Status
		sendErr, recvErr error
		halves           atomic.Int32
	)
	recv := t.Start(pml.NewOp(seal.Key{}, pml.Recv, c.describe(x.in)))
	send := t.Start(pml.NewOp(seal.Key{}, pml.Send, c.describe(x.out)))
	whole, complete := pool.Begin(progress.General{Cancel: recv.Cancel})
	done := func() {
		if halves.Inc() == 2 {
			complete(status, whichHalf(sendErr, recvErr))
		}
	}
	pool.Absorb(whole, recv, func(s Status, err error) {
		status, recvErr = s, err
		done()
	})
	pool.Absorb(whole, send, func(_ Status, err error) {
		if sendErr = err; err != nil {
			recv.Cancel()
		}
		done()
	})
	return whole
}

// whichHalf returns an exchange's error, which says what happened.
func whichHalf(sendErr, recvErr error) error {
	switch {
	case sendErr == nil && recvErr == nil:
		return nil
	case sendErr == nil:
		return fmt.Errorf("%w (the send completed; the receive failed)", recvErr)
	case recvErr == nil:
		return fmt.Errorf("%w (the receive completed; the send failed)", sendErr)
	case sendErr.Error() == recvErr.Error():
		return fmt.Errorf("%w (the send failed, and so did the receive)", sendErr)
	}
	// The receive's error is not wrapped, since it is usually just our Cancel.
	return fmt.Errorf("%w (the send failed, and so did the receive: %v)", sendErr, recvErr) //nolint:errorlint // as said above
}
