package mpitest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"syscall"

	"github.com/shmrun/shmrun/internal/base/tuning"
	"github.com/shmrun/shmrun/internal/launcher"
)

// startProcesses is the starter of process ranks.
func startProcesses(tr *trial) (outcome, error) {
	if launcher.Unavailable != nil {
		fmt.Fprintln(tr.t.Output(), launcher.Unavailable)
		return skipped, nil
	}
	if cannotExecute.Load() {
		return skipProcesses(tr)
	}
	a, program, err := assign(tr)
	if err != nil {
		return 0, err
	}
	out := tr.t.Output()
	err = launcher.Run(context.WithoutCancel(tr.t.Context()), launcher.Spec{
		Programs: []launcher.Program{program}, Env: append(os.Environ(), tuning.Env+"="+tr.tuning), Dir: startDir,
		Stdout: out, Stderr: out, Timeout: tr.timeout, Grace: grace,
	})
	if errors.Is(err, syscall.ENOEXEC) {
		cannotExecute.Store(true)
		return skipProcesses(tr)
	}
	return a.collect(tr.ranks, err)
}

// cannotExecute is remembered because an emulator takes seconds over each try.
var cannotExecute atomic.Bool

func skipProcesses(tr *trial) (outcome, error) {
	fmt.Fprintf(tr.t.Output(), "%s cannot execute itself here, so there can be no process ranks\n", os.Args[0])
	return skipped, nil
}
