// Churn passes 4 MiB of shared memory around a ring 64 times, in buffers that it
// allocates and frees each time. In a small heap, freed memory must be used again.
package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shmrun/shmrun/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		for round := range int64(64) {
			if err := pass(c, round+1); err != nil {
				return fmt.Errorf("round %d: %w", round, err)
			}
		}
		fmt.Println("intact")
		return nil
	})
}

func pass(c *mpi.Comm, value int64) error {
	const n = 4 << 20 / 8
	buf, err := mpi.Alloc[int64](c, 2*n)
	if err != nil {
		return err
	}
	if slices.Min(buf) != 0 || slices.Max(buf) != 0 {
		return errors.New("new memory is not zero")
	}
	send, recv := buf[:n], buf[n:]
	for i := range send {
		send[i] = value
	}
	if _, err := mpi.Sendrecv(c, send, (c.Rank()+1)%c.Size(), 0, recv, (c.Rank()+c.Size()-1)%c.Size(), 0); err != nil {
		return err
	}
	if !slices.Equal(send, recv) {
		return errors.New("the message is wrong")
	}
	return mpi.Free(c, buf)
}
