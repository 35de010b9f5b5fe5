//go:build linux

package join

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// detachedProcess returns the ID of a process that has no terminal.
func detachedProcess(t *testing.T) int {
	cmd := exec.CommandContext(t.Context(), "sleep", "1000")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the context kills it
	return cmd.Process.Pid
}

func TestOtherLaunchersJobsWorkOrAreRefused(t *testing.T) {
	const (
		shell = "SLURM_STEP_NUM_TASKS=8 SLURM_PTY_PORT=4000 "
		pmix  = "PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.7.0 "
		pmi2  = "PMI_SIZE=8 PMI_RANK=0 PMI_JOBID=7.0 SLURM_JOB_ID=7 SLURM_STEP_ID=0 "
	)
	for _, c := range []struct {
		name, env string
		atLeast   int    // for the MPI library to find; zero if it is not used
		refusal   string // without the library
	}{
		{"prterun, rank 0", "PMIX_RANK=0", 1, "PMIX_RANK=0"},
		{"prterun, rank 3", "PMIX_RANK=3", 4, "PMIX_RANK=3"},
		{"Hydra with a port", "PMI_ID=0 PMI_PORT=node:1", 1, "PMI_ID=0"},
		{"PALS", "PALS_RANKID=0", 1, "PALS_RANKID=0"},
		{"Flux", "FLUX_JOB_SIZE=2 FLUX_TASK_RANK=0", 2, "FLUX_JOB_SIZE=2"},
		{"mpirun -n 1", "OMPI_COMM_WORLD_SIZE=1 OMPI_COMM_WORLD_RANK=0 PMIX_RANK=0", 1, ""},
		{"prterun inside mpiexec -n 1", "PMI_SIZE=1 PMIX_RANK=1", 1, "PMIX_RANK=1"},
		{"a batch script", "SLURM_NTASKS=8 SLURM_PROCID=0", 0, ""},
		{"srun -n 1 with PMIx", pmix + "SLURM_STEP_NUM_TASKS=1", 0, ""},
		{"srun -n 2 with PMIx", pmix + "SLURM_STEP_NUM_TASKS=2", 2, "SLURM_STEP_NUM_TASKS=2"},
		{"prterun inside srun -n 1", "SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0 PMIX_NAMESPACE=prterun-node-1@1", 1, "PMIX_RANK=0"},
		{"an interactive shell", shell, 0, ""},
		{"an interactive shell with PMIx", shell + pmix + "SLURM_PROCID=0", 0, ""},
		{"an interactive shell with PMI-2", shell + pmi2, 0, ""},
		{"Hydra from that shell", shell + pmi2 + "PMI_SIZE=2 MPI_LOCALNRANKS=2", 2, "PMI_SIZE=2"},
		{"mpirun -n 1 from that shell", shell + "OMPI_COMM_WORLD_SIZE=1", 1, ""},
		{"srun from that shell, task 1", shell + "SLURM_PROCID=1", 8, "SLURM_STEP_NUM_TASKS=8"},
		{"srun from that shell, task 0", fmt.Sprint(shell, "SLURM_PROCID=0 SLURM_TASK_PID=", os.Getpid()), 8, "SLURM_STEP_NUM_TASKS=8"},
		{"srun from that shell, task 0 in a wrapper", fmt.Sprint(shell, "SLURM_TASK_PID=", detachedProcess(t)), 8, "SLURM_STEP_NUM_TASKS=8"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for setting := range strings.FieldsSeq(c.env) {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
			if atLeast, ok := Foreign(); atLeast != c.atLeast || ok != (c.atLeast > 0) {
				t.Errorf("Foreign() = %d, %v; want %d", atLeast, ok, c.atLeast)
			}
			if c.refusal != "" {
				refused(t, c.refusal)
			} else if m, _, err := Join(); err != nil || m.Job().Config.Ranks != 1 {
				t.Errorf("Join() = %v, %v; want a world of one", m, err)
			}
		})
	}
}
