package bench

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
)

// onRanks is mpi.Run with a deadline.
func onRanks(tb testing.TB, ranks int, f func(*mpi.Comm) error) error {
	ctx, cancel := context.WithTimeout(tb.Context(), 2*time.Minute)
	defer cancel()
	return mpi.RunContext(ctx, ranks, f)
}

// shmbench returns what a command line prints, from all ranks.
func shmbench(t *testing.T, ranks int, line string) string {
	t.Helper()
	var out strings.Builder
	if err := onRanks(t, ranks, func(world *mpi.Comm) error { return Run(world, strings.Fields(line), &out) }); err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return out.String()
}
