// Shmrun starts a program as the ranks of one job, and ends them together.
//
//	shmrun -n 8 ./app args...
//
// Run shmrun --help for the flags, and see docs/launcher.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/launcher"
)

func main() {
	err := run(os.Args[1:])
	switch {
	case err == nil:
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(help)
	case errors.Is(err, errVersion):
		fmt.Println("shmrun", version())
	default:
		if !errors.Is(err, syscall.EPIPE) { // whoever closed the pipe has seen enough
			fmt.Fprintln(os.Stderr, "shmrun:", err)
		}
		os.Exit(launcher.ExitCode(err))
	}
}

func run(args []string) error {
	if len(args) > 0 {
		if command, ok := commands[args[0]]; ok {
			if slices.ContainsFunc(args[1:], isFlag("h", "help")) {
				return flag.ErrHelp
			}
			return command(args[1:])
		}
	}
	line, err := parse(args)
	if err != nil {
		return err
	}
	signals, stop := launcher.Notify()
	defer stop()
	line.Stdin, line.Stdout, line.Stderr, line.Signals = os.Stdin, os.Stdout, os.Stderr, signals
	err = launcher.Run(context.Background(), line.Spec)
	if e, ok := errors.AsType[*launcher.Error](err); ok && line.advice != "" && e.Rank == job.Outside &&
		(e.Code == launcher.ExitNotFound || e.Code == launcher.ExitCannotRun) {
		return fmt.Errorf("%w; %s", err, line.advice)
	}
	return err
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version + " " + info.GoVersion
	}
	return "(unknown)"
}
