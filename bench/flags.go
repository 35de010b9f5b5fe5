package bench

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// options is the flags of every command. Each command accepts some of them.
type options struct {
	csv, shared bool
	nonblocking bool
	min, max    int // message sizes, in bytes
	batch       time.Duration
	rounds      int
}

// parse reads the named flags, wherever they stand among args, and returns the
// other arguments.
func (o *options) parse(args []string, accepted ...string) (operands []string, err error) {
	all := flag.NewFlagSet("", flag.ContinueOnError)
	all.BoolVar(&o.csv, "csv", false, "")
	all.BoolVar(&o.shared, "shared", false, "")
	all.BoolVar(&o.nonblocking, "nonblocking", false, "")
	all.Func("min", "", func(text string) (err error) { o.min, err = parseSize(text); return err })
	all.Func("max", "", func(text string) (err error) { o.max, err = parseSize(text); return err })
	all.Func("batch", "", func(text string) (err error) { o.batch, err = parseBatch(text); return err })
	all.Func("rounds", "", func(text string) (err error) { o.rounds, err = parseRounds(text); return err })

	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for _, name := range accepted {
		flags.Var(all.Lookup(name).Value, name, "")
	}
	for {
		switch err := flags.Parse(args); {
		case errors.Is(err, flag.ErrHelp):
			return nil, err
		case err != nil:
			return nil, usagef("%v; see shmbench --help", err)
		case flags.NArg() == 0:
			return operands, nil
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}

// parseFlags is parse for a command that takes nothing but flags.
func (o *options) parseFlags(args []string, accepted ...string) error {
	operands, err := o.parse(args, accepted...)
	if err == nil && len(operands) > 0 {
		return usagef("unexpected argument %q; see shmbench --help", operands[0])
	}
	return err
}

// sizes lists the message sizes from min to max, doubling, if p can run at them all.
func (o *options) sizes(p *pattern, ranks int) (sizes []int, err error) {
	if o.min > o.max {
		return nil, usagef("--min is %d bytes, which is more than --max, %d", o.min, o.max)
	}
	for size := o.min; ; size = max(2*size, p.smallest()) {
		if err := p.check(size, ranks); err != nil {
			return nil, err
		}
		if sizes = append(sizes, size); size > o.max/2 || p.smallest() > o.max {
			return sizes, nil
		}
	}
}

var sizePattern = regexp.MustCompile(`^\s*([-+]?[\d.e]+)\s*(?:([kmg])i?)?(?:b|bytes)?\s*$`)

var sizeUnits = map[string]float64{"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}

// parseSize rounds a fraction of a unit to a byte.
func parseSize(text string) (int, error) {
	if match := sizePattern.FindStringSubmatch(strings.ToLower(text)); match != nil {
		n, err := strconv.ParseFloat(match[1], 64)
		size := math.Round(n * sizeUnits[match[2]])
		if err == nil && n >= 0 && size <= maxBuffer && (match[2] != "" || size == n) {
			return int(size), nil
		}
	}
	return 0, errors.New("want a size from 0 to 1G, such as 8, 64K or 1.5MB")
}

// parseBatch takes a bare number for seconds, as shmrun does.
func parseBatch(text string) (time.Duration, error) {
	text = strings.NewReplacer(" ", "", "seconds", "s", "second", "s", "secs", "s", "sec", "s", "min", "m").Replace(strings.ToLower(text))
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		text = fixed(seconds, 9) + "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 || d > time.Minute {
		return 0, errors.New("want a time of up to a minute, such as 50ms")
	}
	return d, nil
}

func parseRounds(text string) (int, error) {
	const most = 1_000_000
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 1 || n > most {
		return 0, fmt.Errorf("want a whole number from 1 to %d", most)
	}
	return n, nil
}
