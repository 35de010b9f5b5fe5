package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

func count(n *int, least int) func(string) error {
	return func(text string) (err error) {
		if *n, err = strconv.Atoi(strings.TrimSpace(text)); err != nil || *n < least {
			return fmt.Errorf("want a whole number, %d or more", least)
		}
		return nil
	}
}

func duration(d *time.Duration) func(string) error {
	return func(text string) (err error) {
		if *d, err = parseDuration(text); err != nil || *d < 0 {
			return errors.New("want a time such as 90, 500ms, 1h30m or 01:30:00")
		}
		return nil
	}
}

var (
	clock = regexp.MustCompile(`^(?:(\d+)-)?(\d+):([0-5]\d):([0-5]\d)$`)
	term  = regexp.MustCompile(`([\d.]+) *([a-zµμ]+) *`)

	// units maps words to the units of time.ParseDuration, which has no days.
	units = map[string]string{
		"usec": "us", "microsecond": "us", "msec": "ms", "millisecond": "ms", "sec": "s", "second": "s",
		"min": "m", "minute": "m", "hr": "h", "hour": "h",
	}
)

// parseDuration reads what time.ParseDuration does, in any case and with units
// in words. It also takes bare seconds, as mpirun does, and Slurm's [D-]H:MM:SS.
func parseDuration(text string) (time.Duration, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return time.ParseDuration(decimal(seconds) + "s")
	}
	text = clock.ReplaceAllString(text, "0${1}d${2}h${3}m${4}s")
	return time.ParseDuration(term.ReplaceAllStringFunc(text, func(text string) string {
		match := term.FindStringSubmatch(text)
		number, unit, singular := match[1], match[2], strings.TrimSuffix(match[2], "s")
		if days, err := strconv.ParseFloat(number, 64); err == nil && (unit == "d" || singular == "day") {
			return decimal(24*days) + "h"
		}
		return number + cmp.Or(units[singular], unit)
	}))
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func path(p *string) func(string) error {
	return func(text string) error {
		if *p = text; text == "" {
			return errors.New("want a path")
		}
		return nil
	}
}

// variable parses the value of -x. A bare name does nothing, since ranks inherit everything.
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
