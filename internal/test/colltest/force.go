package colltest

import (
	"slices"
	"strings"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/base/tuning"
	"github.com/shmrun/shmrun/internal/call"
)

// Algorithms returns every name that some collective's algorithm has.
func Algorithms() []string {
	var names []string
	for kind := range call.Kinds {
		names = append(names, coll.Algorithms(kind)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Force returns the kinds that have an algorithm of the given name, and the
// tuning that forces it for all of them.
func Force(name string) (kinds []call.Kind, setting string) {
	var items []string
	for kind := range call.Kinds {
		if slices.Contains(coll.Algorithms(kind), name) {
			kinds, items = append(kinds, kind), append(items, tuning.Collectives[kind]+"="+name)
		}
	}
	return kinds, strings.Join(items, ",")
}
