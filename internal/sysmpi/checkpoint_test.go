//go:build mpi

package sysmpi_test

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/internal/sysmpi/mpirun"
	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestCheckpointsCarryAJobBetweenTransports(t *testing.T) {
	launcher, err := mpirun.Find()
	check(t, err)
	program, shmrun, dir, ctx := build(t, "internal/sysmpi/testdata/resuming"), build(t, "cmd/shmrun"), t.TempDir(), deadline(t)
	for _, c := range []struct {
		cmd  *exec.Cmd
		code int
		text string
	}{
		{launcher.Local(ctx, 3, program, dir), 1, "run 1: total 6"},
		{launcher.Local(ctx, 3, program, dir), 1, "run 2: total 12"},
		{exec.CommandContext(ctx, shmrun, "-n", "3", program, dir), 1, "run 3: total 18"},
		{launcher.Local(ctx, 3, program, dir), 0, "run 4: total 24"},
		{launcher.Local(ctx, 3, program, dir), 1, "run 1: total 6"}, // since the last one finished
	} {
		if out, err := c.cmd.CombinedOutput(); c.cmd.ProcessState.ExitCode() != c.code || !strings.Contains(string(out), c.text) {
			t.Fatalf("want code %d and %q, got %v and:\n%s", c.code, c.text, err, out)
		}
	}
}

func TestWhatACheckpointCannotDoIsUnsupported(t *testing.T) {
	dir := mpitest.SharedDir(t)
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		_, err := ckpt.Open(world, ckpt.Dir(dir), ckpt.Every(1))
		wantError(t, err, errors.ErrUnsupported)
		c, err := ckpt.Open(world, ckpt.Dir(dir))
		check(t, err)
		_, err = c.Restore()
		check(t, err)
		check(t, c.Point())
		wantError(t, c.Request(false), errors.ErrUnsupported)

		peer, got := 1-world.Rank(), []int{-1}
		check(t, mpi.Bsend(world, []int{world.Rank()}, peer, 0))
		wantError(t, c.Save(), errors.ErrUnsupported)
		if _, err = mpi.Recv(world, got, peer, 0); err != nil || got[0] != peer {
			t.Errorf("the message that was in flight gives %v and %v", got, err)
		}
		check(t, c.Save())
	})
}
