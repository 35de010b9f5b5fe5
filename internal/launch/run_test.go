package launch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func shell(ranks int, script string) []Program {
	return []Program{{Ranks: ranks, Args: []string{"sh", "-c", script}}}
}

func sortedLines(text string) []string { return slices.Sorted(strings.Lines(text)) }

func TestConcurrentRunsShareNothing(t *testing.T) {
	var jobs sync.WaitGroup
	for id := range 8 {
		jobs.Go(func() {
			var out bytes.Buffer
			err := Run(t.Context(), Spec{
				Programs: shell(2, `echo $ID $(cat); echo $SHMRUN_RANK of $SHMRUN_SIZE >&2`),
				Env:      append(os.Environ(), fmt.Sprint("ID=", id)),
				Stdin:    strings.NewReader("input"), Stdout: &out, Stderr: &out,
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
		_ = Run(t.Context(), Spec{Programs: shell(5, script), Stdin: strings.NewReader(""), MaxRestarts: 1, Timeout: time.Minute})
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

func TestShare(t *testing.T) {
	cpus := []int{0, 4, 1, 5, 2, 6}
	for ranks, want := range map[int]string{
		1: "[0 4 1 5 2 6]", 3: "[0 4][1 5][2 6]", 4: "[0][4 1][5][2 6]", 12: "[0][0][4][4][1][1][5][5][2][2][6][6]",
	} {
		got := ""
		for rank := range ranks {
			got += fmt.Sprint(share(cpus, rank, ranks))
		}
		if got != want {
			t.Errorf("%d ranks get %s, want %s", ranks, got, want)
		}
	}
}
