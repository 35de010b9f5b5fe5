package mpi_test

import (
	"io"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

func TestARanksFailureNamesTheRankOnce(t *testing.T) {
	for want, fail := range map[string]func(*mpi.Comm) error{
		"rank 0: EOF":         func(*mpi.Comm) error { return io.EOF },
		"mpi: rank 0: Send: ": func(world *mpi.Comm) error { return mpi.Send[int](world, nil, 5, 0) },
	} {
		if err := bounded(t.Context(), t, 1, fail); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want it to begin %q", err, want)
		}
	}
}
