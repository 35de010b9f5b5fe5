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

	"github.com/shmrun/shmrun/internal/launch"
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
		os.Exit(launch.ExitCode(err))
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
	spec, err := parse(args)
	if err != nil {
		return err
	}
	signals, stop := launch.Notify()
	defer stop()
	spec.Stdin, spec.Stdout, spec.Stderr, spec.Signals = os.Stdin, os.Stdout, os.Stderr, signals
	return launch.Run(context.Background(), spec)
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version + " " + info.GoVersion
	}
	return "(unknown)"
}
