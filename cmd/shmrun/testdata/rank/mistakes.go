package main

import (
	"errors"

	"github.com/shmrun/shmrun/mpi"
)

// tangle has five ranks block in different kinds of call, while a sixth finishes.
// Each comment is what the scripts look for on the line that a report names.
func tangle(c *mpi.Comm) (err error) {
	color := mpi.Undefined
	if c.Rank() == 2 || c.Rank() == 3 {
		color = 0
	}
	pair, err := c.Split(color, 0)
	if err != nil {
		return err
	}
	buf := []int64{0, 0}
	switch c.Rank() {
	case 0:
		_, err = mpi.Recv(c, buf, 1, 5) // Recv
	case 1:
		rs := []mpi.Request{mpi.Irecv(c, buf[:1], 2, mpi.AnyTag), mpi.Issend(c, buf[1:], 0, 6)}
		err = mpi.WaitAll(rs...) // WaitAll
	case 2:
		err = mpi.Allreduce(pair, buf, buf, mpi.Sum) // Allreduce
	case 3:
		r := mpi.Ibarrier(c)
		_, err = r.Wait() // Wait
	case 4:
		mpi.Issend(c, buf, 1, 8).Free()
		err = mpi.Finalize(c) // Finalize
	}
	return err
}

// sloppy has rank 0 leak two requests, and send a message that nobody receives.
func sloppy(c *mpi.Comm) error {
	if c.Rank() != 0 {
		_, err := mpi.Recv(c, []byte{0}, 0, 1)
		if errors.Is(err, mpi.ErrPeerDone) { // so rank 0 is finishing
			return nil
		}
		return err
	}
	for range 2 {
		mpi.Irecv(c, []byte{0}, 0, 2) // Irecv
	}
	return mpi.Bsend(c, []byte{0}, 1, 3) // Bsend
}
