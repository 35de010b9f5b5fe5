// Resuming takes one step, saves it in the directory that its argument names, and
// fails unless that was the fourth.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

func main() { mpi.Main(step) }

func step(world *mpi.Comm) error {
	c, err := ckpt.Open(world, ckpt.Dir(os.Args[1]))
	if err != nil {
		return err
	}
	runs, ours, total := 0, []int{0}, []int{0}
	c.Register("runs", &runs)
	c.Register("ours", &ours)
	if _, err := c.Restore(); err != nil {
		return err
	}
	runs, ours[0] = runs+1, ours[0]+world.Rank()+1
	if err := errors.Join(c.Save(), mpi.Allreduce(world, ours, total, mpi.Sum)); err != nil || world.Rank() != 0 {
		return err
	}
	if fmt.Printf("run %d: total %d\n", runs, total[0]); runs != 4 {
		return errors.New("on purpose")
	}
	return nil
}
