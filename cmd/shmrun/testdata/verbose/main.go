// Verbose has its last rank return an error of 45 KB.
package main

import (
	"fmt"
	"strings"

	"github.com/shmrun/shmrun/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if c.Rank() < c.Size()-1 {
			return mpi.Barrier(c)
		}
		return fmt.Errorf("the context: %s: the cause", strings.Repeat("€", 15000))
	})
}
