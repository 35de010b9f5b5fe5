// Package mpirun starts jobs for tests under Open MPI's or MPICH's launcher.
package mpirun

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// A Launcher is the program that starts an MPI job.
type Launcher struct {
	Path    string
	OpenMPI bool // otherwise MPICH's
}

// Find returns the launcher that MPIRUN names, or else mpirun.
var Find = sync.OnceValues(func() (Launcher, error) {
	path := cmp.Or(os.Getenv("MPIRUN"), "mpirun")
	version, err := exec.Command(path, "--version").CombinedOutput()
	openMPI := bytes.Contains(version, []byte("Open MPI")) || bytes.Contains(version, []byte("OpenRTE"))
	switch {
	case err != nil:
		return Launcher{}, fmt.Errorf("%s --version: %w; set MPIRUN to the launcher of the MPI library", path, err)
	case !openMPI && !bytes.Contains(version, []byte("HYDRA")):
		return Launcher{}, fmt.Errorf("%s is neither Open MPI's launcher nor MPICH's", path)
	}
	return Launcher{path, openMPI}, nil
})

// grace is how long a launcher has to end its ranks once it is told to.
const grace = 5 * time.Second

// Command returns the launcher with the given arguments. The end of ctx ends its job.
func (l Launcher) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, l.Path, args...)
	cmd.Env = append(os.Environ(), "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1")
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = grace
	return cmd
}

// Local returns the command that runs a program on this host's shared memory,
// however few CPUs there are. It leaves network devices alone, since probing them
// takes longer than most tests.
func (l Launcher) Local(ctx context.Context, ranks int, argv ...string) *exec.Cmd {
	flags := []string{"-launcher", "fork", "-hosts", "127.0.0.1"}
	if l.OpenMPI {
		flags = []string{
			"--oversubscribe", "--bind-to", "none", "--mca", "odls_base_sigkill_timeout", "0",
			"--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "osc", "sm",
		}
	}
	cmd := l.Command(ctx, slices.Concat(flags, []string{"-n", strconv.Itoa(ranks)}, argv)...)
	cmd.Env = append(cmd.Env, "UCX_TLS=self,sm")
	return cmd
}
