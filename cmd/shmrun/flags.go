package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shmrun/shmrun/internal/host"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/launch"
)

const help = `shmrun -n 8 ./app args...             run 8 ranks of a program
shmrun -n 1 ./leader : -n 7 ./worker  run several programs as one job
shmrun -n 4 go run ./examples/heat    wrappers work too
shmrun ps                             list your jobs
shmrun status [PID]                   show what each rank is waiting for
shmrun checkpoint [--stop] [PID]      take a checkpoint, and perhaps stop
shmrun inspect DIR                    list checkpoints and verify them

  -n, -np N         ranks of the next program (default: the usable CPUs)
  -x NAME[=VALUE]   set a variable; after a colon, for that program alone
  --timeout TIME    report where the ranks are and end the job, as in 90 or 5m
  --grace TIME      time from a signal or the timeout to KILL (default 5s)
  --tag-output      start each line with its rank
  --output-dir DIR  write output to DIR/RANK.out and DIR/RANK.err instead
  --bind            pin each rank to its share of the CPUs
  --check           find deadlocks and misuse, at the cost of speed
  --trace FILE      write a timeline of every call, for Perfetto
  --max-restarts N  start the job again after a rank fails, up to N times
  --ckpt-dir DIR    keep checkpoints in DIR, and resume from the newest
  --ckpt-every TIME take a checkpoint this often
  --ckpt-keep N     keep this many (default 2)
  --version         print the version
`

// errVersion is to --version as flag.ErrHelp is to --help.
var errVersion = errors.New("version requested")

// parse reads programs joined by colons, each after its flags.
func parse(args []string) (launch.Spec, error) {
	spec := launch.Spec{Grace: 5 * time.Second}
	var program launch.Program
	var showVersion bool
	flags := newFlags(&spec, &program)
	flags.BoolVar(&showVersion, "version", false, "")

	for more := true; more; {
		program = launch.Program{}
		switch err := flags.Parse(args); {
		case errors.Is(err, flag.ErrHelp):
			return spec, err
		case err != nil:
			return spec, launch.Usagef("%w; see shmrun --help", err)
		case showVersion:
			return spec, errVersion
		}
		program.Args = flags.Args()
		colon := slices.Index(program.Args, ":")
		if more = colon >= 0; more {
			program.Args, args = program.Args[:colon], program.Args[colon+1:]
		}
		if len(program.Args) == 0 {
			return spec, launch.Usagef("no program to run; see shmrun --help")
		}
		if program.Ranks == 0 {
			program.Ranks = min(host.CPUs(), job.MaxRanks)
		}
		if len(spec.Programs) == 0 {
			spec.Env, program.Env = append(os.Environ(), program.Env...), nil
		}
		spec.Programs = append(spec.Programs, program)
	}
	if spec.CheckpointDir == "" && (spec.CheckpointEvery != 0 || spec.CheckpointKeep != 0) {
		return spec, launch.Usagef("--ckpt-every and --ckpt-keep need --ckpt-dir")
	}
	return spec, nil
}

func newFlags(spec *launch.Spec, program *launch.Program) *flag.FlagSet {
	flags := flag.NewFlagSet("shmrun", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Usage = func() {}

	flags.Func("n", "", count(&program.Ranks, 1))
	flags.Func("np", "", count(&program.Ranks, 1))
	flags.Func("x", "", variable(&program.Env))
	flags.Func("timeout", "", duration(&spec.Timeout))
	flags.Func("grace", "", duration(&spec.Grace))
	flags.BoolVar(&spec.TagOutput, "tag-output", false, "")
	flags.Func("output-dir", "", path(&spec.OutputDir))
	flags.BoolVar(&spec.Bind, "bind", false, "")
	flags.BoolVar(&spec.Check, "check", false, "")
	flags.Func("trace", "", path(&spec.Trace))
	flags.Func("max-restarts", "", count(&spec.MaxRestarts, 0))
	flags.Func("ckpt-dir", "", path(&spec.CheckpointDir))
	flags.Func("ckpt-every", "", duration(&spec.CheckpointEvery))
	flags.Func("ckpt-keep", "", count(&spec.CheckpointKeep, 1))

	// What users of mpirun type.
	flags.Bool("oversubscribe", false, "")
	flags.Bool("allow-run-as-root", false, "")
	flags.Func("bind-to", "", func(text string) error {
		if spec.Bind = text == "core"; !spec.Bind && text != "none" {
			return errors.New("want none or core")
		}
		return nil
	})
	return flags
}

func count(n *int, least int) func(string) error {
	return func(text string) (err error) {
		if *n, err = strconv.Atoi(text); err != nil || *n < least {
			return fmt.Errorf("want a whole number, %d or more", least)
		}
		return nil
	}
}

// duration takes a bare number for seconds, as mpirun does.
func duration(d *time.Duration) func(string) error {
	return func(text string) (err error) {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		if *d, err = time.ParseDuration(text); err != nil || *d < 0 {
			return errors.New("want a time such as 90, 500ms or 1h30m")
		}
		return nil
	}
}

func path(p *string) func(string) error {
	return func(text string) error {
		if *p = text; text == "" {
			return errors.New("want a path")
		}
		return nil
	}
}

// variable does nothing for a bare name, since ranks inherit everything.
func variable(env *[]string) func(string) error {
	return func(text string) error {
		name, _, assigns := strings.Cut(text, "=")
		if name == "" {
			return errors.New("want NAME or NAME=VALUE")
		}
		if assigns {
			*env = append(*env, text)
		}
		return nil
	}
}

// isFlag returns a test for a flag with any of the names, after one dash or two.
func isFlag(names ...string) func(arg string) bool {
	return func(arg string) bool {
		name, dashed := strings.CutPrefix(arg, "-")
		return dashed && slices.Contains(names, strings.TrimPrefix(name, "-"))
	}
}
