package mpitest_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
	"github.com/shmrun/shmrun/pml"
)

func TestADeferredCollectiveHidesNoFailure(t *testing.T) {
	t.Parallel()
	sum := func(c *mpi.Comm) error { return mpi.Allreduce(c, []int{0}, []int{0}, mpi.Sum) }
	recv := func(c *mpi.Comm) error { _, err := mpi.Recv(c, []int{0}, 1, 0); return err }
	closeFile := func(_ *mpi.Comm, f *mpi.File) error { return f.Close() }
	barrier := func(c *mpi.Comm, _ *mpi.File) error { return mpi.Barrier(c) }
	for name, c := range map[string]struct {
		deferred func(*mpi.Comm, *mpi.File) error
		others   func(*mpi.Comm) error
		panics   bool
	}{
		"Close":                     {closeFile, sum, false},
		"Close after a panic":       {closeFile, recv, true},
		"Sync":                      {func(_ *mpi.Comm, f *mpi.File) error { return f.Sync() }, sum, false},
		"Barrier against Allreduce": {barrier, sum, false},
		"Barrier after a panic":     {barrier, recv, true},
	} {
		body := func(world *mpi.Comm, dir string) (err error) {
			f, err := mpi.OpenFile(world, filepath.Join(dir, "out"), os.O_WRONLY|os.O_CREATE, 0o600)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, c.deferred(world, f)) }()
			if world.Rank() != 1 {
				return c.others(world)
			}
			if c.panics {
				panic("the cause")
			}
			return errors.New("the cause")
		}
		t.Run(name+" under Run", func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			dir := t.TempDir()
			err := mpi.RunContext(ctx, 3, func(world *mpi.Comm) error { return body(world, dir) })
			if failure, ok := errors.AsType[*mpi.RankError](err); !ok || failure.Rank != 1 || !strings.Contains(err.Error(), "the cause") {
				t.Errorf("got %v", err)
			}
		})
		if name != "Close" {
			continue
		}
		t.Run(name+" on processes", func(t *testing.T) {
			t.Parallel()
			verdict, log := observe(t, 3, func(t testing.TB, world *mpi.Comm) { t.Fatal(body(world, mpitest.SharedDir(t))) }, mpitest.Processes())
			if verdict != "fail" || !strings.Contains(log, "rank 1: the cause") {
				t.Errorf("got %s:\n%s", verdict, log)
			}
		})
	}
}

func TestCloseWaitsForARankThatIsOnlySlow(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, kind mpitest.Option) {
		t.Parallel()
		mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
			f, err := mpi.OpenFile(world, filepath.Join(mpitest.SharedDir(t), "out"), os.O_WRONLY|os.O_CREATE, 0o600)
			if err != nil {
				t.Fatal(err)
			}
			if world.Rank() == 1 {
				go mpi.Recv(world, []int{0}, mpi.AnySource, 0) //nolint:errcheck // a listener, so that the rank looks blocked
				time.Sleep(3 * time.Second)                    // longer than a call on the way out waits in a deadlock
			}
			if err := f.Close(); err != nil {
				t.Error(err)
			}
		}, kind)
	})
}

func TestAReportNamesTheUsersOwnCall(t *testing.T) {
	t.Parallel()
	wrap := mpi.Wrap(func(below pml.Transport) pml.Transport { return struct{ pml.Transport }{below} })
	for name, call := range map[string]func(*mpi.Comm){
		"Split":    func(c *mpi.Comm) { _, _ = c.Split(0, 0) },
		"Sub":      func(c *mpi.Comm) { g, _ := mpi.NewGrid(c, []int{0}, nil); _, _ = g.Sub(true) },
		"OpenFile": func(c *mpi.Comm) { _, _ = mpi.OpenFile(c, os.DevNull, os.O_RDONLY, 0) },
		"Share":    func(c *mpi.Comm) { _, _ = mpi.Share[byte](c, 1, 1, nil) },
		"Open":     func(c *mpi.Comm) { _, _ = ckpt.Open(c) },
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		var report string
		_ = mpi.RunContext(ctx, 2, func(world *mpi.Comm) error {
			if world.Rank() == 0 {
				call(world)
			}
			_, err := mpi.Recv(world, []int{0}, mpi.AnySource, 0)
			return err
		}, wrap, wrap, wrap, wrap, wrap, wrap, wrap, wrap, mpi.OnStuck(40*time.Millisecond, func(text string) {
			if report = text; !strings.Contains(text, "no answer") {
				cancel()
			}
		}))
		if cancel(); !regexp.MustCompile(`rank 0: blocked \S+ in ` + name + ` at \S+deferred_test.go:\d+`).MatchString(report) {
			t.Errorf("a hang in %s gave\n%s", name, report)
		}
	}
}
