package hang_test

import (
	"net"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/tools/hang"
)

func TestBusyKnowsWhoWillGoOn(t *testing.T) {
	for name, c := range map[string]struct {
		busy bool
		work func(t *testing.T)
	}{
		"computing": {true, func(t *testing.T) {
			for t.Context().Err() == nil {
				runtime.Gosched()
			}
		}},
		"sleeping": {true, func(*testing.T) { time.Sleep(time.Hour) }},
		"reading": {true, func(t *testing.T) {
			if r, w, err := os.Pipe(); err == nil {
				t.Cleanup(func() { _, _ = r.Close(), w.Close() })
				_, _ = r.Read([]byte{0})
			}
		}},
		"receiving from a channel": {false, func(t *testing.T) { <-t.Context().Done() }},
		"serving nobody": {false, func(t *testing.T) {
			if l, err := net.Listen("unix", filepath.Join(t.TempDir(), "s")); err == nil {
				t.Cleanup(func() { _ = l.Close() })
				_, _ = l.Accept()
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			// The last case's goroutine may live on, but is another job's.
			j, err := job.Local(job.Config{Ranks: 1})
			if err != nil {
				t.Fatal(err)
			}
			started := make(chan struct{})
			go func() {
				hang.Label(t.Context(), j)
				go func() {
					close(started)
					c.work(t)
				}()
			}()
			<-started
			// Many samples in a row, since any goroutine is busy as it starts.
			for same, start := 0, time.Now(); same < 20; time.Sleep(time.Millisecond) {
				if same++; hang.Busy(j) != c.busy {
					same = 0
				}
				if time.Since(start) > time.Minute {
					t.Fatalf("Busy does not stay at %v", c.busy)
				}
			}
		})
	}
}
