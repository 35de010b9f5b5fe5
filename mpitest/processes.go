package mpitest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/tuning"
	"github.com/shmrun/shmrun/internal/launcher"
)

// startProcesses is the starter of process ranks.
func startProcesses(tr *trial) (outcome, error) {
	if why := cmp.Or(launcher.Unavailable, cannotExecute.Load()); why != nil {
		fmt.Fprintln(tr.t.Output(), why)
		return skipped, nil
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
		cannotExecute.Store(fmt.Errorf("%s cannot execute itself here, so there can be no process ranks", os.Args[0]))
		return startProcesses(tr) // which now skips
	}
	return a.collect(tr.ranks, err)
}

// cannotExecute is remembered because an emulator takes seconds over each try.
var cannotExecute atomic.Error
