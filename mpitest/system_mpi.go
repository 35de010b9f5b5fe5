//go:build mpi

package mpitest

import (
	"context"
	"fmt"

	"github.com/shmrun/shmrun/internal/sysmpi/mpirun"
)

// SystemMPI is Processes with the ranks on the system's MPI, all on this host. It
// exists only with the build tag mpi. The launcher is the program that MPIRUN
// names, or else mpirun. Tune has no effect.
func SystemMPI() Option {
	return Option{func(tr *trial) { tr.start = startSystem }}
}

// startSystem is the starter of ranks on the system's MPI.
func startSystem(tr *trial) (outcome, error) {
	a, program, err := assign(tr)
	if err != nil {
		return 0, err
	}
	launcher, err := mpirun.Find()
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(tr.t.Context()), tr.timeout)
	defer cancel()
	cmd := launcher.Local(ctx, tr.ranks, program.Args...)
	cmd.Env, cmd.Dir = append(cmd.Env, program.Env...), startDir
	cmd.Stdout = tr.t.Output()
	cmd.Stderr = cmd.Stdout
	if err = cmd.Run(); ctx.Err() != nil {
		err = fmt.Errorf("timed out after %v", tr.timeout)
	}
	return a.collect(tr.ranks, err)
}
