//go:build linux

package shm_test

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/shm"
)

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

func TestSleepEndsByItself(t *testing.T) {
	var word atomic.Uint32
	finishes(t, "a sleep on a word that has changed", func() { shm.Sleep(&word, 1, 0) })
	finishes(t, "a sleep with a timeout", func() { shm.Sleep(&word, 0, time.Millisecond) })
}

func TestOthersRunBesideASleeperWithTheOnlyP(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var word atomic.Uint32
	go func() {
		runtime.GC()
		word.Store(1)
		shm.Wake(&word)
	}()
	finishes(t, "the sleep", func() {
		for word.Load() == 0 {
			shm.Sleep(&word, 0, 0)
		}
	})
}

// inSharedFutex reports whether a thread of ours is blocked in FUTEX_WAIT. Go's
// runtime uses only the private form.
func inSharedFutex(tid int, word *atomic.Uint32) bool {
	call := must(os.ReadFile(fmt.Sprintf("/proc/self/task/%d/syscall", tid)))
	return bytes.Contains(call, fmt.Appendf(nil, " %p 0x0 ", word))
}

func TestWakeEndsEverySleep(t *testing.T) {
	if _, err := os.ReadFile("/proc/self/syscall"); err != nil {
		t.Skipf("cannot see who sleeps: %v", err)
	}
	var word atomic.Uint32
	var sleepers sync.WaitGroup
	for _, timeout := range []time.Duration{0, -1, time.Hour} {
		tids := make(chan int)
		sleepers.Go(func() {
			runtime.LockOSThread()
			for tids <- unix.Gettid(); word.Load() == 0; {
				shm.Sleep(&word, 0, timeout)
			}
		})
		for tid, deadline := <-tids, time.Now().Add(patience); !inSharedFutex(tid, &word); host.Yield() {
			if runtime.Gosched(); time.Now().After(deadline) {
				t.Fatalf("a Sleep with the timeout %v never blocked", timeout)
			}
		}
	}
	finishes(t, "a collection beside sleepers", runtime.GC)
	word.Store(1)
	shm.Wake(&word)
	finishes(t, "a sleep that was woken", sleepers.Wait)
}

const strokes = 1000

func rally(s *shm.Segment) error {
	for i := uint32(1); i < strokes; i += 2 {
		turnOf(s).await(i)
		s.Bytes()[8]++
		turnOf(s).pass(i + 1)
	}
	return nil
}

func TestNoWakeUpIsLostBetweenProcesses(t *testing.T) {
	s := create(t, 4096)
	_, wait := start(t, "rally", s)
	for i := uint32(1); i < strokes; i += 2 {
		turnOf(s).pass(i)
		if turnOf(s).await(i + 1); s.Bytes()[8] != byte(i/2+1) {
			t.Fatalf("after turn %d the child has counted %d", i, s.Bytes()[8])
		}
	}
	wait()
}
