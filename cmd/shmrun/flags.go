package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/launcher"
)

// A commandLine is the job that the arguments ask for.
type commandLine struct {
	launcher.Spec
	mergeOutput bool // the ranks' standard error goes to our standard output

	// advice is added to an error about a missing program. It says how to pass a lone
	// colon as an argument, and is for the first colon that no flag follows.
	advice string
}

// A parser reads programs joined by colons, each after its flags.
type parser struct {
	commandLine
	options []option
	args    []string // not yet read

	program launcher.Program // the next one
	soft    []triplet        // the numbers of ranks that it allows

	slots, perHost int // what host lists and -ppn give as the number of ranks, or zero
	verbatim       bool
	hosted         bool     // the next program has had a list of hosts
	timed          bool     // there has been a --timeout
	included       bool     // there has been a -configfile
	pending        []string // its words, until the flags around it have been read
}

// envTimeout is where both Hydra and Open MPI look for a timeout.
const envTimeout = "MPIEXEC_TIMEOUT"

func parse(all []string) (line commandLine, err error) {
	p := &parser{options: allOptions(), args: all}
	p.Env, p.Grace = os.Environ(), launcher.DefaultGrace
	var advice string // on the last colon
	for more := true; more; {
		rest := p.args
		err := p.readFlags()
		if err == nil && len(p.args) == len(rest) {
			p.advice = cmp.Or(p.advice, advice)
		}
		if err == nil {
			more, err = p.readProgram()
		}
		if _, isPrintout := errors.AsType[printout](err); isPrintout {
			return line, err
		} else if err != nil {
			return line, launcher.Usagef("%w; %s", err, cmp.Or(advice, "see shmrun --help"))
		}
		if !p.included {
			advice = fmt.Sprintf(`a lone ":" starts another program; to pass it to %s, run: %s`, quote(p.Programs[len(p.Programs)-1].Args[0]),
				quote(slices.Concat([]string{"shmrun"}, all[:len(all)-len(rest)], []string{"--verbatim"}, rest)...))
		}
	}
	if text := os.Getenv(envTimeout); !p.timed && text != "" && text != "-1" { // which is Hydra's word for none
		if p.Timeout, err = duration(text); err != nil {
			return line, launcher.Usagef("%s=%s: %w", envTimeout, text, err)
		}
	}
	if p.CheckpointDir == "" && (p.CheckpointEvery != 0 || p.CheckpointKeep != 0) {
		return line, launcher.Usagef("--ckpt-every and --ckpt-keep need --ckpt-dir")
	}
	if p.CheckpointDir == "" && (p.CheckpointFrom != 0 || p.CheckpointContinue) {
		return line, launcher.Usagef("--ckpt-from and --ckpt-continue need --ckpt-dir")
	}
	return p.commandLine, nil
}

// readFlags applies the flags that come before the next program.
func (p *parser) readFlags() error {
	for len(p.args) > 0 && len(p.args[0]) > 1 && p.args[0][0] == '-' {
		arg := p.args[0]
		if p.args = p.args[1:]; arg == "--" {
			break
		}
		if err := p.readFlag(arg); err != nil {
			return err
		}
	}
	if p.pending == nil {
		return nil
	}
	if len(p.args) > 0 {
		return fmt.Errorf("the programs are in the file, so %s cannot follow it", quote(p.args[0]))
	}
	p.args, p.pending = p.pending, nil
	return p.readFlags()
}

// readFlag applies one flag, and takes its values from the arguments that follow.
func (p *parser) readFlag(arg string) error {
	o, name, values := p.lookUp(arg)
	if o == nil {
		return fmt.Errorf("there is no flag %s", quote(arg))
	}
	wanted := len(strings.Fields(o.values))
	if wanted == 0 && values == nil {
		values = []string{"true"}
	}
	if wanted > 0 && values == nil && len(p.args) > 0 {
		next := p.args[0]
		if other, _, _ := p.lookUp(next); other != nil && slices.ContainsFunc(ownOptions(), func(o option) bool { return o.names == other.names }) || strings.HasPrefix(next, "--") {
			return fmt.Errorf("%s needs a value, but %s is a flag (if it is the value, write %s)", arg, quote(next), quote(arg+"="+next))
		}
	}
	// Hydra takes NAME=VALUE in place of NAME VALUE.
	for len(values) < wanted && (len(values) == 0 || !strings.Contains(values[0], "=")) {
		if len(p.args) == 0 {
			return fmt.Errorf("%s needs a value: %[1]s %s", arg, o.values)
		}
		values, p.args = append(values, p.args[0]), p.args[1:]
	}
	err := o.apply(p, values)
	if _, refused := errors.AsType[refusal](err); refused {
		return fmt.Errorf("%s is not supported: %w", arg, err)
	}
	if err != nil {
		return fmt.Errorf("invalid value %q for flag -%s: %w", values[0], name, err)
	}
	return nil
}

// attached matches a flag that has its value with no space or equals sign between.
var attached = lazyRegexp(`(?s)^(?:(--?np?)(\d+)|(-x)([A-Z_].*|\w+=.*))$`)

// lookUp returns the option that an argument names, if any, with its name and any value that
// is part of the argument. It reads -n4 as -n=4, and --tag_output as --tag-output.
func (p *parser) lookUp(arg string) (o *option, name string, values []string) {
	if match := attached().FindStringSubmatch(arg); match != nil {
		arg = match[1] + match[3] + "=" + match[2] + match[4]
	}
	arg, dashed := strings.CutPrefix(arg, "-")
	name, value, hasValue := strings.Cut(strings.TrimPrefix(arg, "-"), "=")
	if name = strings.ReplaceAll(name, "_", "-"); hasValue {
		values = []string{value}
	}
	if i := slices.IndexFunc(p.options, func(o option) bool { return o.named(name) }); dashed && i >= 0 {
		o = &p.options[i]
	}
	return o, name, values
}

// readProgram adds the next program to the job, and reports whether a colon follows it.
func (p *parser) readProgram() (more bool, err error) {
	program, colon := p.program, slices.Index(p.args, ":")
	if program.Args, more = p.args, colon >= 0 && !p.verbatim; more {
		program.Args, p.args = p.args[:colon], p.args[colon+1:]
	}
	if len(program.Args) == 0 {
		return false, errors.New("no program to run")
	}
	program.Ranks = cmp.Or(program.Ranks, p.perHost, p.slots, min(host.CPUs(), job.MaxRanks))
	if p.soft != nil {
		program.Ranks, err = mostRanks(p.soft, min(program.Ranks, job.MaxRanks))
	}
	p.Programs, p.program, p.soft, p.hosted = append(p.Programs, program), launcher.Program{}, nil, false
	return more, err
}

// quote returns words as a shell would read them back.
func quote(words ...string) string { return shellescape.QuoteCommand(words) }

// isFlag returns a test for a flag with any of the names, after one dash or two.
func isFlag(names ...string) func(arg string) bool {
	return func(arg string) bool {
		name, dashed := strings.CutPrefix(arg, "-")
		return dashed && slices.Contains(names, strings.TrimPrefix(name, "-"))
	}
}
