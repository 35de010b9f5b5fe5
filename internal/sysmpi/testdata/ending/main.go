// Ending prints where each rank is, and then has the last one end as its argument
// says while the others wait for it.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			fmt.Printf("size %d, shared memory %v\n", world.Size(), job.FromContext(world.Context()) != nil)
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
