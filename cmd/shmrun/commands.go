package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/shmrun/shmrun/internal/launcher"
	"github.com/shmrun/shmrun/internal/tools/hang"
)

// commands are the words that mean something other than a program when they
// come first.
var commands = map[string]func(args []string) error{
	"ps":         ps,
	"status":     status,
	"checkpoint": checkpoint,
	"inspect":    inspect,
}

func ps(args []string) error {
	if len(args) > 0 {
		return launcher.Usagef("ps takes no arguments, but got %q; to run the program ps, put -n before it", args[0])
	}
	jobs, err := launcher.Jobs()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PID\tRANKS\tTIME\tCOMMAND")
	for _, l := range jobs {
		fmt.Fprintf(table, "%d\t%d\t%v\t%s\n", l.PID, l.Ranks, age(l), hang.Printable(l.Command))
	}
	return table.Flush()
}

func status(args []string) error {
	l, err := findJob(args)
	if err != nil {
		return err
	}
	j, err := l.Attach()
	if err != nil {
		return err
	}
	_, err = fmt.Printf("job %d, running for %v: %s\n%s", l.PID, age(l), hang.Printable(l.Command), hang.Describe(j))
	return errors.Join(err, j.Close())
}

func checkpoint(args []string) error {
	rest := slices.DeleteFunc(slices.Clone(args), isFlag("stop"))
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

// findJob returns the job that a command's optional PID names.
func findJob(args []string) (launcher.Listing, error) {
	switch {
	case len(args) == 0:
		return launcher.Find(0)
	case len(args) > 1:
		return launcher.Listing{}, launcher.Usagef("want one PID at most, but got %q", args)
	}
	pid, err := strconv.Atoi(strings.TrimSpace(args[0]))
	if err != nil || pid < 1 {
		return launcher.Listing{}, launcher.Usagef("%q is not a PID", args[0])
	}
	return launcher.Find(pid)
}

func age(l launcher.Listing) time.Duration { return time.Since(l.Started).Round(time.Second) }
