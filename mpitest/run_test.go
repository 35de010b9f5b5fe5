package mpitest_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
	"github.com/shmrun/shmrun/pml"
)

func onBoth(t *testing.T, f func(t *testing.T, kind mpitest.Option)) {
	t.Run("goroutines", func(t *testing.T) { f(t, mpitest.Option{}) })
	t.Run("processes", func(t *testing.T) { f(t, mpitest.Processes()) })
}

// A spy stands in for a test, and notes how Run ends it.
type spy struct {
	testing.TB
	log     bytes.Buffer
	verdict string
}

func (s *spy) Output() io.Writer { return &s.log }
func (s *spy) FailNow()          { s.verdict = "fail"; runtime.Goexit() }
func (s *spy) SkipNow()          { s.verdict = "skip"; runtime.Goexit() }
func (s *spy) Fatalf(format string, args ...any) {
	fmt.Fprintf(&s.log, format, args...)
	s.FailNow()
}

// observe returns how Run ends a test, and what it prints.
func observe(t *testing.T, ranks int, body func(testing.TB, *mpi.Comm), opts ...mpitest.Option) (verdict, log string) {
	s := &spy{TB: t, verdict: "pass"}
	var wg sync.WaitGroup
	wg.Go(func() { mpitest.Run(s, ranks, body, opts...) })
	wg.Wait()
	if regexp.MustCompile("cannot execute itself|process ranks need Linux").Match(s.log.Bytes()) {
		t.Skip(&s.log)
	}
	return s.verdict, s.log.String()
}

// block waits for a message that never comes.
func block(t testing.TB, world *mpi.Comm) {
	_, err := mpi.Recv(world, []int{0}, mpi.AnySource, 7)
	t.Fatal("echo:", err)
}

func complain(t testing.TB) {
	t.Helper()
	t.Error("from a helper")
}

func TestWhatOneRankDoesDecidesTheTest(t *testing.T) {
	_, _, line, _ := runtime.Caller(0)
	cases := []struct {
		name, verdict, log string
		act                func(testing.TB, *mpi.Comm)
		ends               bool // the job
	}{
		{"Helper", "fail", fmt.Sprintf(`^run_test.go:%d: rank 1: from a helper\n$`, line+6), func(t testing.TB, _ *mpi.Comm) { complain(t) }, false},
		{"Log", "pass", `^run_test.go:\d+: rank 1: a\n    b\n$`, func(t testing.TB, _ *mpi.Comm) { t.Log("a\nb") }, false},
		{"Error", "fail", `rank 1: 100%\n.*rank 1: true\n$`, func(t testing.TB, _ *mpi.Comm) { t.Error("100%"); t.Log(t.Failed()) }, false},
		{"Fatal", "fail", `^run_test.go:\d+: rank 1: no 5\n$`, func(t testing.TB, _ *mpi.Comm) { t.Fatalf("no %d", 5) }, true},
		{"Fatal elsewhere", "fail", `^run_test.go:\d+: rank 1: no\n$`, func(t testing.TB, c *mpi.Comm) { new(sync.WaitGroup).Go(func() { t.Fatal("no") }); block(t, c) }, true},
		{"Skip", "skip", `^run_test.go:\d+: rank 1: not here\n$`, func(t testing.TB, _ *mpi.Comm) { t.Skip("not here") }, true},
		{"Error then Skip", "fail", `rank 1: bad`, func(t testing.TB, _ *mpi.Comm) { t.Error("bad"); t.SkipNow() }, true},
		{"panic", "fail", `(?s)rank 1: panic: ouch.*run_test.go`, func(testing.TB, *mpi.Comm) { panic("ouch") }, true},
		{"Goexit", "fail", `rank 1.*goroutine exited`, func(testing.TB, *mpi.Comm) { runtime.Goexit() }, true},
		{"Abort", "fail", `rank 1.*Abort with code 3`, func(_ testing.TB, c *mpi.Comm) { mpi.Abort(c, 3) }, true},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			onBoth(t, func(t *testing.T, kind mpitest.Option) {
				verdict, log := observe(t, 3, func(t testing.TB, world *mpi.Comm) {
					if world.Rank() == 1 {
						c.act(t, world)
					} else if c.ends {
						block(t, world)
					}
				}, kind)
				if verdict != c.verdict || !regexp.MustCompile(c.log).MatchString(log) {
					t.Errorf("got %s, want %s and a log that matches %s:\n%s", verdict, c.verdict, c.log, log)
				}
			})
		})
	}
}

func TestTimeoutReportsWhoWaits(t *testing.T) {
	onBoth(t, func(t *testing.T, kind mpitest.Option) {
		t.Parallel()
		verdict, log := observe(t, 2, block, kind, mpitest.Timeout(3*time.Second))
		if verdict != "fail" || !regexp.MustCompile(`(?s)Recv.*tag 7.*timed out after 3s`).MatchString(log) {
			t.Errorf("got %s:\n%s", verdict, log)
		}
	})
}

func TestTimeoutLeavesARankThatWillNotEnd(t *testing.T) {
	onBoth(t, func(t *testing.T, kind mpitest.Option) {
		t.Parallel()
		verdict, log := observe(t, 1, func(rank testing.TB, _ *mpi.Comm) {
			<-t.Context().Done()
			rank.Log("too late")
		}, kind, mpitest.Timeout(100*time.Millisecond))
		if verdict != "fail" || !regexp.MustCompile(`timed out after 100ms$`).MatchString(log) {
			t.Errorf("got %s:\n%s", verdict, log)
		}
	})
}

func TestBadSettingsFailTheTest(t *testing.T) {
	onBoth(t, func(t *testing.T, kind mpitest.Option) {
		for _, c := range []struct {
			ranks  int
			option mpitest.Option
			log    string
		}{
			{0, kind, "0 ranks"}, {1025, kind, "1025 ranks"},
			{1, mpitest.Tune("egaer=1"), "egaer"}, {1, mpitest.Timeout(0), "not positive"},
		} {
			verdict, log := observe(t, c.ranks, func(testing.TB, *mpi.Comm) {}, kind, c.option)
			if verdict != "fail" || !regexp.MustCompile(c.log).MatchString(log) {
				t.Errorf("got %s, want a failure that mentions %q:\n%s", verdict, c.log, log)
			}
		}
	})
}

func TestProcessesThatMissTheCallFailTheTest(t *testing.T) {
	if os.Getenv("SHMRUN_RANK") != "" {
		return
	}
	verdict, log := observe(t, 2, func(testing.TB, *mpi.Comm) {}, mpitest.Processes())
	if verdict != "fail" || !regexp.MustCompile("never reached").MatchString(log) {
		t.Errorf("got %s:\n%s", verdict, log)
	}
}

// sign appends a line to the rank's file in dir.
func sign(t testing.TB, dir string, world *mpi.Comm, line string) {
	path := filepath.Join(dir, strconv.Itoa(world.Rank()))
	before, _ := os.ReadFile(path) // absent at first
	if err := os.WriteFile(path, append(before, line+"\n"...), 0o666); err != nil {
		t.Fatal(err)
	}
}

func wantSigned(t *testing.T, dir string, ranks int, want string) {
	t.Helper()
	for rank := range ranks {
		if got, err := os.ReadFile(filepath.Join(dir, strconv.Itoa(rank))); string(got) != want {
			t.Errorf("rank %d wrote %q (%v), want %q", rank, got, err, want)
		}
	}
}

func TestEachCallRunsItsOwnBodyOnce(t *testing.T) {
	for _, name := range []string{"twin", "twin", "", "a b/c//d", `(x|y]*\ $^`, "é\x00\xff\n", "-test.v"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for i, kind := range []mpitest.Option{mpitest.Processes(), {}, mpitest.Processes()} {
				mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
					sign(t, mpitest.SharedDir(t), world, fmt.Sprint(i, world.Size(), os.Getenv("SHMRUN_RANK") != ""))
				}, kind)
			}
			wantSigned(t, mpitest.SharedDir(t), 2, "0 2 true\n1 2 false\n2 2 true\n")
		})
	}
}

func TestSubtestsCanUseTheirParentsSharedDir(t *testing.T) {
	dir := mpitest.SharedDir(t)
	t.Chdir("..")
	onBoth(t, func(t *testing.T, kind mpitest.Option) {
		mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
			wd, _ := os.Getwd()
			sign(t, dir, world, wd)
		}, kind)
		wd, _ := os.Getwd()
		wantSigned(t, dir, 2, wd+"\n")
		for _, name := range []string{"0", "1"} {
			if err := os.Remove(filepath.Join(dir, name)); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestCleanupsRunInReverseAndCanCommunicate(t *testing.T) {
	onBoth(t, func(t *testing.T, kind mpitest.Option) {
		dir := mpitest.SharedDir(t)
		mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
			t.Cleanup(func() { sign(t, dir, world, fmt.Sprint(mpi.Barrier(world))) })
			t.Cleanup(func() { sign(t, dir, world, fmt.Sprint(t.Context().Err())) })
			sign(t, dir, world, fmt.Sprint(t.Context().Err()))
		}, kind)
		wantSigned(t, dir, 2, "<nil>\ncontext canceled\n<nil>\n")
	})
}

func TestTuneAndWithReachTheRanks(t *testing.T) {
	onBoth(t, func(t *testing.T, kind mpitest.Option) {
		var wrapped sync.Map
		wrap := mpi.Wrap(func(below pml.Transport) pml.Transport { wrapped.Store(0, true); return below })
		mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
			if _, ok := wrapped.Load(0); !ok {
				t.Error("the wrapper was not installed")
			}
			if _, err := mpi.Alloc[byte](world, 64<<20); err == nil {
				t.Error("the heap is larger than was asked for")
			}
		}, kind, mpitest.With(wrap), mpitest.Tune("heap=16M"))
	})
}

func TestProcessRanksReportWhatTheyTellTheOuterTests(t *testing.T) {
	parent := t
	for _, c := range []struct {
		name, verdict string
		act           func(own *testing.T)
	}{
		{"Log", "pass", func(t *testing.T) { t.Log("the message") }},
		{"Error", "fail", func(t *testing.T) { t.Error("the message") }},
		{"Fatal", "fail", func(t *testing.T) { t.Fatal("the message") }},
		{"Skip", "skip", func(t *testing.T) { t.Skip("the message") }},
		{"the parent's Error", "fail", func(*testing.T) { parent.Error("the message") }},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Log("before the job")
			verdict, log := observe(t, 2, func(_ testing.TB, world *mpi.Comm) {
				if world.Rank() == 1 {
					c.act(t)
				}
			}, mpitest.Processes())
			if verdict != c.verdict || !regexp.MustCompile(`^rank 1, to the outer test: run_test.go:\d+: the message\n`).MatchString(log) {
				t.Errorf("got %s, want %s:\n%s", verdict, c.verdict, log)
			}
		})
	}
}

func TestAFakeClockFailsTheTest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if verdict, log := observe(t, 2, func(testing.TB, *mpi.Comm) {}); verdict != "fail" || !strings.Contains(log, "synctest") {
			t.Errorf("got %s:\n%s", verdict, log)
		}
	})
}
