// Package table describes MPICH's ABI: its calls in calls/, and its constants in
// constants.txt. Everything that must list them is generated from here.
package table

import (
	_ "embed" // for the tables
	"iter"
	"strings"
)

// Header is the template of mpi.h.
//
//go:embed mpi.h.in
var Header string

// rows yields the lines of a table that are neither blank nor comments.
func rows(table string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(table) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !yield(line) {
				return
			}
		}
	}
}

// fullName restores the prefix that a table leaves out.
func fullName(name string) string {
	if strings.HasPrefix(name, "MPI") || strings.HasPrefix(name, "QMPI") || strings.HasPrefix(name, "shmrun_") {
		return name
	}
	return "MPI_" + name
}
