// Hello is the smallest program that communicates: every rank tells rank 0 its
// process ID, and rank 0 prints them in order.
//
//	shmrun -n 4 go run ./examples/hello
//
// Run without shmrun, it is a world of one rank.
package main

import (
	"fmt"
	"os"

	"github.com/shmrun/shmrun/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		pids := make([]int, world.Size())
		if err := mpi.Gather(world, []int{os.Getpid()}, pids, 0); err != nil {
			return err
		}
		if world.Rank() == 0 {
			for rank, pid := range pids {
				fmt.Printf("hello from rank %d of %d, process %d\n", rank, world.Size(), pid)
			}
		}
		return nil
	})
}
