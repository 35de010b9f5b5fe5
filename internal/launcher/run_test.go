//go:build linux

package launcher

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sys/unix"
)

func shell(ranks int, script string) []Program {
	return []Program{{Ranks: ranks, Args: []string{"sh", "-c", script}}}
}

func sortedLines(text string) []string { return slices.Sorted(strings.Lines(text)) }

// holding returns a file from which the text can be read.
func holding(t *testing.T, text string) *os.File {
	path := filepath.Join(t.TempDir(), "file")
	writeErr := os.WriteFile(path, []byte(text), 0o600)
	file, err := os.Open(path)
	if err := errors.Join(writeErr, err); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { closeAll(file) })
	return file
}

func TestConcurrentRunsShareNothing(t *testing.T) {
	var jobs sync.WaitGroup
	for id := range 8 {
		input := holding(t, "input")
		jobs.Go(func() {
			var out bytes.Buffer
			err := Run(t.Context(), Spec{
				Programs: shell(2, `echo $ID $(cat); echo $SHMRUN_RANK of $SHMRUN_SIZE >&2`),
				Env:      append(os.Environ(), fmt.Sprint("ID=", id)),
				Stdin:    input, Stdout: &out, Stderr: &out,
				TagOutput: true, Timeout: time.Minute,
			})
			want := sortedLines(fmt.Sprintf("[0] %d input\n[1] %[1]d\n[0] 0 of 2\n[1] 1 of 2\n", id))
			if got := sortedLines(out.String()); err != nil || !slices.Equal(got, want) {
				t.Errorf("job %d: got %q, %v; want %q", id, got, err, want)
			}
		})
	}
	jobs.Wait()
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func TestContextEndsTheJob(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var pid int
	err := Run(ctx, Spec{
		Programs: shell(1, `trap "" TERM; echo $$; exec sleep 60`), MaxRestarts: 3,
		Stdout: writerFunc(func(p []byte) {
			_, _ = fmt.Sscan(string(p), &pid)
			cancel()
		}),
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
	if _, err := os.Stat(fmt.Sprint("/proc/", pid)); pid == 0 || err == nil {
		t.Errorf("process %d is left", pid)
	}
}

func TestAReaderThatStallsCannotHoldUpTheEnd(t *testing.T) {
	r, w := io.Pipe()
	defer time.AfterFunc(time.Minute, func() { t.Error("Run waited for its reader"); _ = r.Close() }).Stop()
	signals := make(chan os.Signal, 1)
	go func() {
		_, _ = r.Read(make([]byte, 1))
		signals <- unix.SIGTERM
	}()
	err := Run(t.Context(), Spec{Programs: shell(2, "exec yes"), Stdout: w, Stderr: w, Signals: signals, Grace: time.Second})
	if _ = r.Close(); ExitCode(err) != 143 {
		t.Errorf("got code %d (%v), want 143", ExitCode(err), err)
	}
}

func TestRunKeepsNoDescriptor(t *testing.T) {
	open := func(script string) int {
		_ = Run(t.Context(), Spec{Programs: shell(5, script), MaxRestarts: 1, Timeout: time.Minute})
		fds, err := os.ReadDir("/proc/self/fd")
		if err != nil {
			t.Fatal(err)
		}
		return len(fds)
	}
	before := open("cat")
	if after := open("cat; exit 1"); after > before {
		t.Errorf("%d descriptors before a job, and %d after", before, after)
	}
}

func TestARestartIsAnnouncedBeforeItsOutput(t *testing.T) {
	var out bytes.Buffer
	const restarts = 20
	_ = Run(t.Context(), Spec{Programs: shell(1, "echo run; exit 3"), Stdout: &out, Stderr: &out, MaxRestarts: restarts, Timeout: time.Minute})
	want := "run\n"
	for i := range restarts {
		want += fmt.Sprintf("shmrun: rank 0 exited with code 3; restarting (%d of %d)\nrun\n", i+1, restarts)
	}
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

// In the bubble, a writer's delay passes only if the launcher waits for it.
func TestAFailureToMarkTheCheckpointsIsSaidBeforeTheEnd(t *testing.T) {
	notADirectory := holding(t, "").Name()
	synctest.Test(t, func(t *testing.T) {
		said := make(chan string, 1)
		l, err := newLauncher(Spec{Programs: shell(1, "true"), Stderr: writerFunc(func(p []byte) {
			time.Sleep(time.Second)
			said <- string(p)
		})})
		if err != nil {
			t.Fatal(err)
		}
		defer l.streams.close()
		a, err := l.newAttempt()
		if err != nil {
			t.Fatal(err)
		}
		a.job.Checkpoints().Ranks[0].Saves.Add(1)
		if err := errors.Join(a.job.Checkpoints().SetDir(notADirectory), a.close(t.Context())); err != nil {
			t.Fatal(err)
		}
		inTime := len(said) == 1
		if text := <-said; !inTime || !strings.HasPrefix(text, "shmrun: cannot mark the job finished") {
			t.Errorf("said %q; before the end: %v", text, inTime)
		}
	})
}
