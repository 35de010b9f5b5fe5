package main

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/shmrun/shmrun/internal/launcher"
)

// An option is a row of the table from which we parse flags, and write the help, the manual
// page and the shells' completions.
type option struct {
	names  string // as they are shown, with spaces between; one dash does as well as two
	values string // a placeholder for each value that follows, which also says how to complete it
	help   string
	apply  action
	common bool // it is in the short help
}

// An action applies an option's values. A switch's value is "true", unless one follows "=".
type action func(p *parser, values []string) error

// A section is a titled part of the table.
type section struct {
	title   string
	options []option
}

// A usage is one way to run shmrun.
type usage struct{ line, help string }

var usages = []usage{
	{"-n 8 ./app args...", "run 8 ranks of a program"},
	{"-n 1 ./leader : -n 7 ./worker", "run several programs as one job"},
	{"-n 4 go run ./examples/heat", "wrappers work too"},
	{"ps", "list your jobs"},
	{"status [PID]", "show what each rank is waiting for"},
	{"checkpoint [--stop] [PID]", "take a checkpoint, and perhaps stop"},
	{"inspect DIR [--npy NAME FILE]", "verify checkpoints, or export an array"},
}

const common, rare = true, false

// sections returns the table. It is a function because some of its actions read it.
func sections() []section {
	return []section{{"Options", ownOptions()}, {"Options of other launchers", foreignOptions()}, {"Refused options", refusedOptions()}}
}

func ownOptions() []option {
	return []option{
		{"-n -np", "N", "ranks of the next program (default: the usable CPUs)", set(count(1), func(p *parser) *int { return &p.program.Ranks }), common},
		{"-x", "NAME[=VALUE]", "set a variable; after a colon, for that program alone", (*parser).export, common},
		{"--verbatim", "", "give the next program all that follows it, even a colon", set(boolean, func(p *parser) *bool { return &p.verbatim }), rare},
		{"--timeout", "TIME", "report where the ranks are and end the job, as in 90 or 5m", (*parser).timeout, common},
		{"--grace", "TIME", "time from a signal or the timeout to KILL (default 5s)", set(duration, func(p *parser) *time.Duration { return &p.Grace }), rare},
		{"--stdin", "READER", "who reads the input: a rank, all or none (default 0)", set(reader, func(p *parser) *int { return &p.Reader }), common},
		{"--tag-output", "", "start each line with its rank", set(boolean, func(p *parser) *bool { return &p.TagOutput }), common},
		{"--output-dir", "DIR", "write output to DIR/RANK.out and DIR/RANK.err instead", set(path, func(p *parser) *string { return &p.OutputDir }), common},
		{"--bind", "", "pin each rank to its share of the CPUs", set(boolean, func(p *parser) *bool { return &p.Bind }), common},
		{"--check", "", "find deadlocks and misuse, at the cost of speed", set(boolean, func(p *parser) *bool { return &p.Check }), common},
		{"--trace", "FILE", "write a timeline of every call, for Perfetto", set(path, func(p *parser) *string { return &p.Trace }), common},
		{"--profile", "DIR", "write each Go rank's CPU and heap profiles to DIR", set(path, func(p *parser) *string { return &p.ProfileDir }), common},
		{"--debug", "RANK", "run a rank under Delve or gdb; choose with dlv:1 or gdb:1", set(debugger, func(p *parser) **launcher.Debug { return &p.Debug }), common},
		{"--no-preload", "", "do not put shmrun's C library in place of MPICH's", set(boolean, func(p *parser) *bool { return &p.NoPreload }), rare},
		{"--max-restarts", "N", "start the job again after a rank fails, up to N times", set(count(0), func(p *parser) *int { return &p.MaxRestarts }), common},
		{"--ckpt-dir", "DIR", "keep checkpoints in DIR, and resume from the newest", set(path, func(p *parser) *string { return &p.CheckpointDir }), common},
		{"--ckpt-every", "TIME", "take a checkpoint this often", set(duration, func(p *parser) *time.Duration { return &p.CheckpointEvery }), common},
		{"--ckpt-keep", "N", "keep this many checkpoints (default 2)", set(count(1), func(p *parser) *int { return &p.CheckpointKeep }), common},
		{"--ckpt-from", "N", "resume from checkpoint N, and not from the newest", set(count(1), func(p *parser) *int { return &p.CheckpointFrom }), rare},
		{"--ckpt-continue", "", "resume even if the job that took the checkpoints finished", set(boolean, func(p *parser) *bool { return &p.CheckpointContinue }), rare},
		{"-h --help", "", "list the common flags", prints(shortHelp), rare},
		{"--help-all", "", "list every flag, with those of mpiexec and mpirun", prints(fullHelp), common},
		{"-V --version", "", "print the version", prints(version), rare},
		{"--man", "", "print the manual page, in roff", prints(manual), rare},
		{"--completion", "SHELL", "print the completion script for bash, zsh or fish", printCompletion, rare},
	}
}

// allOptions returns the rows of every section.
func allOptions() (all []option) {
	for _, s := range sections() {
		all = append(all, s.options...)
	}
	return all
}

// named reports whether a flag, without its dashes, is one of the option's names.
func (o *option) named(flag string) bool {
	return slices.ContainsFunc(strings.Fields(o.names), func(name string) bool { return strings.TrimLeft(name, "-") == flag })
}

// set returns the action that parses a value into a field.
func set[T any](parse func(string) (T, error), field func(*parser) *T) action {
	return func(p *parser, values []string) (err error) {
		*field(p), err = parse(values[0])
		return err
	}
}

// A printout is the error with which a flag asks that we print it and run nothing.
type printout string

func (p printout) Error() string { return string(p) }

func prints(text func() string) action {
	return ifOn(func(*parser) error { return printout(text()) })
}

// ifOn returns the action of a switch that does nothing when its value is false.
func ifOn(do func(*parser) error) action {
	return func(p *parser, values []string) error {
		if on, err := boolean(values[0]); !on {
			return err
		}
		return do(p)
	}
}

func (p *parser) timeout(values []string) (err error) {
	p.timed = true
	p.Timeout, err = duration(values[0])
	return err
}

// A refusal is the way forward from a flag that we cannot honour.
type refusal string

func (r refusal) Error() string { return string(r) }

// export applies -x. A bare name does nothing, since ranks inherit everything.
func (p *parser) export(values []string) error {
	switch name, _, assigns := strings.Cut(values[0], "="); {
	case name == "":
		return errors.New("want NAME or NAME=VALUE")
	case assigns && len(p.Programs) == 0 && (!p.included || p.pending != nil):
		p.Env = append(p.Env, values[0])
	case assigns:
		p.program.Env = append(p.program.Env, values[0])
	}
	return nil
}
