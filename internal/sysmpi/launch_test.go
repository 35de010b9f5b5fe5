//go:build mpi

package sysmpi_test

import (
	"os"
	"os/exec"
	"path/filepath"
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
		{"with work after Main", launcher.Local(ctx, 4, program, "linger"), 0, strings.Repeat("lingered\n", 4)},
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

// That is what Go builds from its cache when mpicc has come to mean another library.
func TestOneLibrarysHeaderWithAnothersCodeIsExplained(t *testing.T) {
	launcher, err := mpirun.Find()
	check(t, err)
	other, want := "mpicc.openmpi", "compiled for MPICH but linked with Open MPI"
	if launcher.OpenMPI {
		other, want = "mpicc.mpich", "compiled for Open MPI but linked with MPICH"
	}
	if _, err := exec.LookPath(other); err != nil {
		t.Skipf("needs the other library too, under Debian's name: %v", err)
	}
	cmd := launcher.Local(deadline(t), 1, build(t, "internal/sysmpi/testdata/ending", "-ldflags=-extld="+other), "succeed")
	out, err := cmd.CombinedOutput()
	if text := string(out); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(text, want) || !strings.Contains(text, "go build -a") {
		t.Errorf("want code 1 and %q, got %v and:\n%s", want, err, out)
	}
}

// Open MPI 5 brings this launcher, which tells a process its rank but not the size.
func TestPrterunStartsOneJob(t *testing.T) {
	launcher, err := mpirun.Find()
	check(t, err)
	path, err := exec.LookPath(launcher.Path)
	check(t, err)
	if launcher.Path, err = exec.LookPath(filepath.Join(filepath.Dir(path), "prterun")); err != nil || !launcher.OpenMPI {
		t.Skip("needs Open MPI 5")
	}
	program := build(t, "internal/sysmpi/testdata/ending")
	cmd := launcher.Command(deadline(t), "--allow-run-as-root", "--map-by", ":oversubscribe", "-n", "2", program, "succeed")
	cmd.Env = append(cmd.Env, "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,sm")
	if out := output(t, cmd); !strings.Contains(out, "size 2, shared memory false") {
		t.Errorf("got:\n%s", out)
	}
}
