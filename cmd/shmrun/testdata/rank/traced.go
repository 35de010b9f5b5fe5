package main

import (
	"errors"
	"sync"

	"github.com/shmrun/shmrun/mpi"
)

// mingle sends 15 messages among three ranks, in every way that makes it hard to
// tell which receive got which. No two that a rank sends have the same length.
func mingle(c *mpi.Comm) error {
	right, left := (c.Rank()+1)%3, (c.Rank()+2)%3
	room := func() []byte { return make([]byte, 1<<20) }

	// Nothing can match this, because no rank sends until all have entered Split.
	withdrawn := mpi.Irecv(c, room(), left, 0)
	withdrawn.Cancel()
	if _, err := withdrawn.Wait(); !errors.Is(err, mpi.ErrCanceled) {
		return errors.Join(errors.New("the receive was not withdrawn"), err)
	}
	backwards, err := c.Split(0, -c.Rank())
	if err != nil {
		return err
	}

	// The first matches first, but completes last.
	first, second := mpi.Irecv(c, room(), mpi.AnySource, 0), mpi.Irecv(c, room(), left, mpi.AnyTag)
	err = mpi.WaitAll(mpi.Isend(backwards, room()[:1], 2-right, 0), mpi.Isend(c, room(), right, 0), mpi.Isend(c, room()[:2], right, 0), second, first)
	_, probeErr := mpi.Probe[byte](backwards, 2-left, 0)
	claimed, _, claimErr := mpi.Mprobe[byte](backwards, 2-left, 0)
	_, recvErr := mpi.Mrecv(backwards, room(), claimed)
	_, exchangeErr := mpi.Sendrecv(c, room()[:3], right, 0, room(), left, 0)

	var listener sync.WaitGroup
	var listenErr error
	listener.Go(func() { _, listenErr = mpi.Recv(c, room(), left, 0) })
	err = errors.Join(err, mpi.Barrier(c), mpi.Ssend(c, room()[:4], right, 0))
	listener.Wait()
	return errors.Join(err, probeErr, claimErr, recvErr, exchangeErr, listenErr)
}

// chatter makes more calls than a pipe could hold the trace of.
func chatter(c *mpi.Comm) (err error) {
	for i := 0; i < 2000 && err == nil; i++ {
		err = mpi.Barrier(c)
	}
	return err
}
