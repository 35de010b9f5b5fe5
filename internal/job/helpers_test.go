//go:build linux

package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
)

const (
	patience = 2 * time.Minute
	roleEnv  = "JOB_TEST_ROLE"
)

// roles are the other ranks of the tests that share a job.
var roles = map[string]func(*Member) error{
	"rally":    rally,
	"churn":    churn,
	"serve":    serve,
	"found":    found,
	"confined": confined,
	"copy":     copyOn,
}

func TestMain(m *testing.M) {
	var role string
	var rank int
	if _, err := fmt.Sscan(os.Getenv(roleEnv), &role, &rank); err != nil {
		os.Exit(m.Run())
	}
	time.AfterFunc(patience, func() { panic("the parent has gone quiet") })
	if err := roles[role](must(Attach(os.NewFile(3, "segment"))).Member(rank)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func create(t testing.TB, config Config) *Job {
	j := must(Create(config))
	t.Cleanup(func() {
		if !t.Failed() { // or goroutines may still be using it
			_ = j.Close()
		}
	})
	return j
}

// bothKinds runs test on a job of goroutines, where the race detector watches,
// and on a job of processes.
func bothKinds(t *testing.T, config Config, test func(*testing.T, *Job)) {
	t.Run("goroutines", func(t *testing.T) { test(t, must(Local(config))) })
	t.Run("processes", func(t *testing.T) { test(t, create(t, config)) })
}

// play starts the ranks in a role, as goroutines or as processes.
func play(t *testing.T, j *Job, role string, ranks ...int) (wait func()) {
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	var players sync.WaitGroup
	errs := make([]error, len(ranks))
	for i, rank := range ranks {
		players.Go(func() {
			if j.InProcess() {
				errs[i] = roles[role](j.Member(rank))
				return
			}
			child := exec.CommandContext(ctx, os.Args[0])
			child.Env = append(os.Environ(), fmt.Sprintf("%s=%s %d", roleEnv, role, rank), "GORACE=atexit_sleep_ms=0")
			child.ExtraFiles, child.Stderr = []*os.File{j.File()}, os.Stderr
			errs[i] = child.Run()
		})
	}
	return func() {
		t.Helper()
		finishes(t, role, players.Wait)
		if err := errors.Join(errs...); err != nil {
			t.Fatalf("%s: %v", role, err)
		}
	}
}

func finishes(t *testing.T, what string, f func()) {
	t.Helper()
	done := make(chan struct{})
	go func() { f(); close(done) }()
	select {
	case <-done:
	case <-time.After(patience):
		t.Fatalf("%s never ended", what)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); yield() {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func yield() {
	runtime.Gosched()
	host.Yield()
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

var smallest = Config{Ranks: 2, Tuning: "ring=512,fragments=1,fragment=64,heap=64k"}
