package mpitest

import (
	"strings"
	"sync"
	"testing"
)

// A state is what we keep about a test while it runs.
type state struct {
	runs   int
	shared string // empty until it is asked for
}

var (
	mu     sync.Mutex
	states = map[string]*state{} // by the test's name
)

// stateOf returns a test's state, which it makes on first use. The caller holds mu.
func stateOf(t testing.TB) *state {
	name := t.Name()
	if states[name] == nil {
		states[name] = &state{}
		t.Cleanup(func() {
			mu.Lock()
			defer mu.Unlock()
			delete(states, name)
		})
	}
	return states[name]
}

func nextOrdinal(t testing.TB) int {
	mu.Lock()
	defer mu.Unlock()
	s := stateOf(t)
	s.runs++
	return s.runs
}

// SharedDir returns the test's one shared directory, which is removed when the
// test ends. It is the same for the test's own t and for every rank's, in all of
// the test's jobs. (TempDir gives each caller a directory of its own.)
func SharedDir(t testing.TB) string {
	if test, ok := t.Context().Value(testKey{}).(testing.TB); ok {
		t = test // of which t is a rank, or wraps one
	}
	if assigned != nil && assigned.SharedDirs[t.Name()] != "" {
		return assigned.SharedDirs[t.Name()]
	}
	mu.Lock()
	defer mu.Unlock()
	s := stateOf(t)
	if s.shared == "" {
		s.shared = t.TempDir()
	}
	return s.shared
}

// sharedDirs returns the shared directories of a test and those that enclose it.
func sharedDirs(t testing.TB) map[string]string {
	dirs := map[string]string{t.Name(): SharedDir(t)}
	mu.Lock()
	defer mu.Unlock()
	for name, s := range states {
		if strings.HasPrefix(t.Name(), name+"/") {
			dirs[name] = s.shared
		}
	}
	return dirs
}
