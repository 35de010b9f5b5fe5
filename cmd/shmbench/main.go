// Shmbench measures shmrun's latency, bandwidth and collectives.
//
//	shmrun -n 2 shmbench latency
//	shmrun -n 8 shmbench allreduce --csv
//
// Run shmbench --help for the rest. It exits 2 for bad usage, which includes
// the wrong number of ranks.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/shmrun/shmrun/bench"
	"github.com/shmrun/shmrun/mpi"
)

func main() {
	// Every rank finds the same mistake. Rank 0 alone reports it, once the
	// job is over, so that it is said once.
	var mistake error
	mpi.Main(func(world *mpi.Comm) error {
		err := bench.Run(world, os.Args[1:], os.Stdout)
		if !errors.Is(err, bench.ErrUsage) {
			return err
		}
		if world.Rank() == 0 {
			mistake = err
		}
		return nil
	})
	if mistake != nil {
		fmt.Fprintln(os.Stderr, "shmbench:", mistake)
		os.Exit(2)
	}
}
