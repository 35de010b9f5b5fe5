//go:build race

package soak

import "flag"

// The race detector makes a program ten times as costly. A -rapid.checks on the
// command line still wins.
func init() {
	processJobs, fixedPrograms = 2, 0
	if err := flag.Set("rapid.checks", "15"); err != nil {
		panic(err)
	}
}
