package main

import (
	"fmt"
	"os"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

// resuming says which of a job's runs this is, and goes on until the file "done"
// exists. Its own choice of checkpoint directory is $DIR.
func resuming(c *mpi.Comm) error {
	cp, err := ckpt.Open(c, ckpt.Dir(os.Getenv("DIR")))
	if err != nil {
		return err
	}
	var run int64
	cp.Register("run", &run)
	if _, err := cp.Restore(); err != nil {
		return err
	}
	run++
	fmt.Println("run", run)
	for done := []int{0}; done[0] == 0; time.Sleep(time.Millisecond) {
		if err := cp.Point(); err != nil {
			return err
		}
		if _, err := os.Stat("done"); err == nil {
			done[0] = 1
		}
		if err := mpi.Bcast(c, done, 0); err != nil {
			return err
		}
	}
	return nil
}
