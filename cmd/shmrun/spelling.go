package main

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// attached matches a flag that has its value with no space or equals sign between.
var attached = regexp.MustCompile(`(?s)^(?:(--?np?)(\d+)|(-x)([A-Z_].*|\w+=.*))$`)

// respell rewrites the flags at the start of args as package flag wants them. It
// refuses what that package would allow: a flag in the place of another's value.
func respell(flags *flag.FlagSet, args []string) ([]string, error) {
	args = slices.Clone(args)
	for i := 0; i < len(args); i++ {
		arg, f := canonical(flags, args[i])
		if f == nil {
			break // at the program, or at a mistake for Parse to report
		}
		args[i] = arg
		if _, isSwitch := f.Value.(interface{ IsBoolFlag() bool }); isSwitch || strings.Contains(arg, "=") || i+1 == len(args) {
			continue
		}
		i++
		if _, next := canonical(flags, args[i]); next != nil || strings.HasPrefix(args[i], "--") || isFlag("h", "help")(args[i]) {
			return nil, fmt.Errorf("%s needs a value, but %s is a flag (if it is the value, write %s)", arg, quote(args[i]), quote(arg+"="+args[i]))
		}
	}
	return args, nil
}

// canonical returns the flag that an argument names, if any, and the argument
// with -n4 as -n=4 and --tag_output as --tag-output.
func canonical(flags *flag.FlagSet, arg string) (string, *flag.Flag) {
	if match := attached.FindStringSubmatch(arg); match != nil {
		arg = match[1] + match[3] + "=" + match[2] + match[4]
	}
	name, _, _ := strings.Cut(arg, "=")
	name, rest := strings.ReplaceAll(name, "_", "-"), arg[len(name):]
	if !strings.HasPrefix(arg, "-") {
		return arg, nil
	}
	return name + rest, flags.Lookup(strings.TrimPrefix(name[1:], "-"))
}
