package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"
	"text/tabwriter"
	"time"

	"github.com/shmrun/shmrun/internal/hang"
	"github.com/shmrun/shmrun/internal/launch"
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
	if wantsHelp(args) {
		return flag.ErrHelp
	}
	if len(args) > 0 {
		return usagef("ps takes no arguments, but got %q; to run the program ps, put -n before it", args[0])
	}
	jobs, err := launch.Jobs()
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

// findJob returns the job that a command's optional PID names.
func findJob(args []string) (launch.Listing, error) {
	switch {
	case wantsHelp(args):
		return launch.Listing{}, flag.ErrHelp
	case len(args) == 0:
		return launch.Find(0)
	case len(args) > 1:
		return launch.Listing{}, usagef("want one PID at most, but got %q", args)
	}
	pid, err := strconv.Atoi(args[0])
	if err != nil || pid < 1 {
		return launch.Listing{}, usagef("%q is not a PID", args[0])
	}
	return launch.Find(pid)
}

func wantsHelp(args []string) bool {
	return len(args) > 0 && (args[0] == "-h" || args[0] == "-help" || args[0] == "--help")
}

func age(l launch.Listing) time.Duration { return time.Since(l.Started).Round(time.Second) }
