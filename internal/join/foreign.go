package join

import (
	"os"
	"strconv"
)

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
