//go:build linux

package store_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/store"
)

const childDir = "STORE_TEST_LOCK_DIR"

// TestMain doubles as a child that tries the lock, says how that went, and waits.
func TestMain(m *testing.M) {
	if path := os.Getenv(childDir); path != "" {
		d, _ := store.At(path, store.OS{})
		o, err := d.Lock()
		fmt.Println(err == nil)
		_, _ = io.Copy(io.Discard, os.Stdin)
		if err == nil {
			_ = o.Close()
		}
		return
	}
	m.Run()
}

func startChild(t *testing.T, d store.Dir, wantLock bool) (child *exec.Cmd, kill func()) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	child = exec.CommandContext(ctx, os.Args[0])
	child.Env = append(os.Environ(), childDir+"="+d.Path())
	_, err := child.StdinPipe()
	check(t, err)
	out, err := child.StdoutPipe()
	check(t, err)
	check(t, child.Start())
	kill = func() { cancel(); _ = child.Wait() }
	t.Cleanup(kill)
	if line, err := bufio.NewReader(out).ReadString('\n'); line != fmt.Sprintln(wantLock) {
		t.Fatalf("child locked: %q (error %v), want %v", line, err, wantLock)
	}
	return child, kill
}

func TestKilledJobReleasesTheLock(t *testing.T) {
	d := tempDir(t)
	_, kill := startChild(t, d, true)
	_, err := d.Lock()
	wantErr(t, err, store.ErrLocked)
	kill()
	lock(t, d)
}

func TestChildDoesNotInheritTheLock(t *testing.T) {
	d := tempDir(t)
	lock(t, d)
	child, _ := startChild(t, d, false)
	lockFile, err := os.Stat(filepath.Join(d.Path(), "lock.shmrun"))
	check(t, err)
	fds, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", child.Process.Pid))
	if len(fds) == 0 {
		t.Fatalf("cannot list the child's files: %v", err)
	}
	for _, fd := range fds {
		if info, err := os.Stat(fd); err == nil && os.SameFile(info, lockFile) {
			t.Errorf("the child has the lock file open as %s", fd)
		}
	}
}
