//go:build mpi

package sysmpi_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/internal/sysmpi/mpirun"
)

func TestOneBinaryStartsAndEndsInEveryWay(t *testing.T) {
	launcher, err := mpirun.Find()
	check(t, err)
	program, shmrun, ctx := build(t, "internal/sysmpi/testdata/ending"), build(t, "cmd/shmrun"), deadline(t)
	misled := launcher.Local(ctx, 1, "env", "OMPI_COMM_WORLD_SIZE=3", program, "succeed")
	nested := exec.CommandContext(ctx, shmrun, "-n", "2", program, "succeed")
	nested.Env = append(os.Environ(), "SLURM_STEP_NUM_TASKS=4")

	for _, c := range []struct {
		name string
		cmd  *exec.Cmd
		code int
		text string
	}{
		{"directly", exec.CommandContext(ctx, program, "succeed"), 0, "size 1, shared memory true"},
		{"under shmrun", exec.CommandContext(ctx, shmrun, "-n", "3", program, "succeed"), 0, "size 3, shared memory true"},
		{"under shmrun in another launcher's job", nested, 0, "size 2, shared memory true"},
		{"under mpirun", launcher.Local(ctx, 3, program, "succeed"), 0, "size 3, shared memory false"},
		{"with ranks that the library cannot find", misled, 1, "started 3 processes, but the MPI library finds 1"},
		{"with an error", launcher.Local(ctx, 3, program, "fail"), 1, "rank 2: on purpose"},
		{"with a panic", launcher.Local(ctx, 3, program, "panic"), 2, "rank 2: panic: on purpose"},
		{"with Abort", launcher.Local(ctx, 3, program, "abort"), 42, "rank 2: called Abort with code 42"},
	} {
		t.Run(c.name, func(t *testing.T) {
			out, err := c.cmd.CombinedOutput()
			if c.cmd.ProcessState.ExitCode() != c.code || !strings.Contains(string(out), c.text) {
				t.Errorf("want code %d and %q, got %v and:\n%s", c.code, c.text, err, out)
			}
		})
	}
}
