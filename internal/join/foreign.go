package join

import (
	"fmt"
	"os"
	"strconv"
)

// foreignSizes are the variables in which other launchers give a job's size.
var foreignSizes = []string{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}

// Foreign reports whether a launcher other than shmrun started this process, and
// how many processes it says that it started. A lone task of Slurm's does not
// count, since that may be just the shell that the program was run from.
func Foreign() (size int, ok bool) {
	if os.Getenv(EnvTicket) != "" {
		return 0, false
	}
	for _, name := range foreignSizes {
		if size, _ := strconv.Atoi(os.Getenv(name)); size > 1 || size == 1 && name != "SLURM_STEP_NUM_TASKS" {
			return size, true
		}
	}
	return 0, false
}

// refuseForeign fails if another launcher started this process as one of several.
func refuseForeign() error {
	for _, name := range foreignSizes {
		if size, _ := strconv.Atoi(os.Getenv(name)); size > 1 {
			return fmt.Errorf("another launcher started this program as one of several (%s=%d), and they cannot find each other; start it with shmrun -n %[2]d, or build it with -tags mpi",
				name, size)
		}
	}
	return nil
}
