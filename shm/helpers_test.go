//go:build linux

package shm_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/shm"
)

const (
	patience = 2 * time.Minute
	roleEnv  = "SHM_TEST_ROLE"
)

// roles are what a child process can do with the segment that it inherits.
var roles = map[string]func(*shm.Segment) error{
	"greet":  greet,
	"rally":  rally,
	"expose": expose,
}

func TestMain(m *testing.M) {
	role := roles[os.Getenv(roleEnv)]
	if role == nil {
		os.Exit(m.Run())
	}
	time.AfterFunc(patience, func() { panic("the parent has gone quiet") })
	if err := role(must(shm.Attach(os.NewFile(3, "segment")))); err != nil {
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

func create(t *testing.T, size int) *shm.Segment {
	s := must(shm.Create("test", size))
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// start runs a role in a child process, which is killed if the test ends first.
func start(t *testing.T, role string, s *shm.Segment) (pid int, wait func()) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	child := exec.CommandContext(ctx, os.Args[0])
	child.Env = append(os.Environ(), roleEnv+"="+role, "GORACE=atexit_sleep_ms=0")
	child.ExtraFiles, child.Stderr = []*os.File{s.File()}, os.Stderr
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	return child.Process.Pid, func() {
		if err := child.Wait(); err != nil {
			t.Fatalf("%s: %v", role, err)
		}
	}
}

// A turn is a word by which two processes take turns.
type turn struct{ word atomic.Uint32 }

func turnOf(s *shm.Segment) *turn { return overlay.At[turn](s.Bytes()) }

func (t *turn) pass(to uint32) {
	t.word.Store(to)
	shm.Wake(&t.word)
}

// await panics on a lost wake-up, which a timeout would otherwise hide.
func (t *turn) await(want uint32) {
	for seen := t.word.Load(); seen != want; seen = t.word.Load() {
		began := time.Now()
		if shm.Sleep(&t.word, seen, patience); time.Since(began) >= patience {
			panic(fmt.Sprintf("never woken for turn %d", want))
		}
	}
}
