package ckpt_test

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

// A job is stopped half way, and run again. Under shmrun the options, and the
// request, would come from its flags and signals.
func Example() {
	dir, err := os.MkdirTemp("", "checkpoints")
	if err != nil {
		log.Fatal(err)
	}

	program := func(world *mpi.Comm) error {
		step, total := 0, []int{0}

		cp, err := ckpt.Open(world, ckpt.Dir(dir))
		if err != nil {
			return err
		}
		cp.Register("step", &step)
		cp.Register("total", &total)
		restored, err := cp.Restore()
		if err != nil {
			return err
		}

		for ; step < 10; step++ {
			if step == 5 && !restored {
				if err := cp.Request(true); err != nil {
					return err
				}
			}
			if err := cp.Point(); err != nil {
				return err
			}
			sum := []int{step}
			if err := mpi.Allreduce(world, sum, sum, mpi.Sum); err != nil {
				return err
			}
			total[0] += sum[0]
		}
		if world.Rank() == 0 {
			fmt.Println("restored:", restored, "total:", total[0])
		}
		return nil
	}

	fmt.Println("stopped:", errors.Is(mpi.Run(4, program), ckpt.ErrStopped))
	if err := errors.Join(mpi.Run(4, program), os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
	// Output:
	// stopped: true
	// restored: true total: 180
}
