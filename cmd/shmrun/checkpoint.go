package main

import (
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/shmrun/shmrun/internal/store"
)

func checkpoint(args []string) error {
	rest := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--stop" || arg == "-stop" })
	l, err := findJob(rest)
	if err != nil {
		return err
	}
	generation, err := l.Checkpoint(len(rest) < len(args))
	if err != nil {
		return err
	}
	_, err = fmt.Printf("job %d has saved checkpoint %d\n", l.PID, generation)
	return err
}

func inspect(args []string) error {
	if wantsHelp(args) {
		return flag.ErrHelp
	}
	if len(args) != 1 {
		return usagef("inspect wants one directory, but got %q", args)
	}
	return store.Inspect(os.Stdout, args[0])
}
