// Ending prints where each rank is, and then has the last one end as its argument
// says while the others wait for it. With "linger", they all outlive Main.
package main

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/mpi"
)

func main() {
	if os.Args[1] == "linger" {
		linger()
		return
	}
	mpi.Main(func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			fmt.Printf("size %d, shared memory %v\n", world.Size(), (*core.Comm)(world).Owner().Job() != nil)
		}
		last := world.Size() - 1
		if err := mpi.Barrier(world); err != nil || os.Args[1] == "succeed" {
			return err
		}
		switch {
		case world.Rank() != last:
			_, err := mpi.Recv[byte](world, nil, last, 0)
			return err
		case os.Args[1] == "panic":
			panic("on purpose")
		case os.Args[1] == "abort":
			mpi.Abort(world, 42)
		}
		return errors.New("on purpose")
	})
}

// linger has the ranks exit one at a time, from the last to the first.
func linger() {
	next := -1
	mpi.Main(func(world *mpi.Comm) error {
		pids, err := mpi.AllgatherValue(world, os.Getpid())
		if rank := world.Rank() + 1; err == nil && rank < len(pids) {
			next, err = unix.PidfdOpen(pids[rank], 0)
		}
		return err
	})
	if next >= 0 {
		for n := 0; n <= 0; {
			n, _ = unix.Poll([]unix.PollFd{{Fd: int32(next), Events: unix.POLLIN}}, -1) // a signal interrupts it
		}
	}
	fmt.Println("lingered")
}
