package pml

import (
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/job"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newEngines returns the ranks of a new job, which ends with the test, or
// fails if that hangs.
func newEngines(t *testing.T, ranks int) []*Engine {
	t.Helper()
	j, err := job.Local(job.Config{Ranks: ranks, CPUs: ranks})
	check(t, err)
	engines := make([]*Engine, ranks)
	for rank := range engines {
		engines[rank] = NewEngine(j.Member(rank), func(error) {})
	}
	deadline := time.AfterFunc(2*time.Minute, func() { j.Fail(0) })
	t.Cleanup(func() {
		defer deadline.Stop()
		for _, e := range engines {
			check(t, e.Close())
		}
	})
	return engines
}
