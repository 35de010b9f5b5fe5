//go:build mpi

package sysmpi_test

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

// patience is how long a command may take.
const patience = 2 * time.Minute

func deadline(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// build compiles one of the module's programs as the test was, with the same CC.
func build(t *testing.T, dir string, flags ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), filepath.Base(dir))
	args := slices.Concat([]string{"build", "-tags", "mpi", "-o", program}, flags, []string{"../../" + dir})
	output(t, exec.CommandContext(t.Context(), "go", args...))
	return program
}

// output runs a command that must succeed.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func run(t *testing.T, ranks int, body func(t testing.TB, world *mpi.Comm)) {
	t.Helper()
	mpitest.Run(t, ranks, body, mpitest.SystemMPI())
}

func check(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err, kind error) {
	if !errors.Is(err, kind) {
		t.Helper()
		t.Fatalf("got error %v, want %v", err, kind)
	}
}
