// Diverge saves after each step, and fails once its value is NaN, from step 5 on.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

func main() {
	show := flag.Bool("show", false, "print what was restored, and call neither Point nor Save")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		cp, err := ckpt.Open(world)
		if err != nil {
			return err
		}
		step, value := 0, 0.0
		cp.Register("step", &step)
		cp.Register("value", &value)
		if _, err := cp.Restore(); err != nil || *show {
			fmt.Println("value", value)
			return err
		}
		for err == nil {
			if step, value = step+1, value+1; step == 5 {
				value = math.NaN()
			}
			if err = cp.Save(); err == nil && math.IsNaN(value) {
				err = errors.New("the value is NaN")
			}
		}
		return err
	})
}
