package mpitest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/shmrun/shmrun/internal/launch"
	"github.com/shmrun/shmrun/internal/tuning"
)

// startProcesses is the starter of process ranks.
func startProcesses(tr *trial) (outcome, error) {
	a, program, err := assign(tr)
	if err != nil {
		return 0, err
	}
	program.Env = append(program.Env, tuning.Env+"="+tr.tuning)
	out := tr.t.Output()
	err = launch.Run(context.WithoutCancel(tr.t.Context()), launch.Spec{
		Programs: []launch.Program{program}, Dir: startDir,
		Stdout: out, Stderr: out, Timeout: tr.timeout, Grace: grace,
	})
	if errors.Is(err, syscall.ENOEXEC) {
		fmt.Fprintf(out, "%s cannot execute itself here, so there can be no process ranks\n", os.Args[0])
		return skipped, nil
	}
	return a.collect(tr.ranks, err)
}
