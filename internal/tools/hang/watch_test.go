package hang

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shmrun/shmrun/internal/job"
)

// waitingJob returns a job whose ranks each say that they wait for the next.
func waitingJob(t *testing.T, size int) *job.Job {
	j, err := job.Local(job.Config{Ranks: size, CPUs: 1})
	if err != nil {
		t.Fatal(err)
	}
	for rank := range size {
		m := j.Member(rank)
		if err := m.Join(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(m.WakeProgress)
		go func() {
			for t.Context().Err() == nil {
				m.AwaitProgressWork(0)
				m.Serve(func() job.Report { return blocked("Recv", op("Recv", job.From, (rank+1)%size, 0)).Report })
			}
		}()
	}
	return j
}

func TestWatchReportsEachStandstillOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const after = 10 * time.Second
		j := waitingJob(t, 3)
		var reports atomic.Int32
		go Watch(t.Context(), j, after, func(report string) {
			if reports.Add(1) == 1 && !strings.Contains(report, "wait cycle: rank 0 in Recv -> rank 1") {
				t.Errorf("the report has no cycle:\n%s", report)
			}
		})
		expect := func(when string, wait time.Duration, want int32) {
			t.Helper()
			time.Sleep(wait)
			if got := reports.Load(); got != want {
				t.Fatalf("%s: %d reports, want %d", when, got, want)
			}
		}
		j.Member(0).MarkAsleep()
		j.Member(1).MarkAsleep()
		expect("one rank computes", 5*after, 0)
		for range 10 {
			j.Member(2).MarkAsleep()
			expect("one rank keeps waking", after/2, 0)
		}
		expect("all asleep, but not for long enough", after/2-time.Second, 0)
		expect("all asleep", 3*time.Second, 1)
		expect("still asleep", 5*after, 1)
		j.Member(2).MarkAwake()
		j.Member(2).Advance(job.Finished)
		expect("the unfinished ranks asleep", 2*after, 2)
		j.Member(0).Advance(job.Finished)
		j.Member(1).Advance(job.Finished)
		expect("all finished", 5*after, 2)
	})
}

func TestWatchEndsWithTheJob(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := waitingJob(t, 1)
		j.Member(0).MarkAsleep()
		time.AfterFunc(time.Second, func() { j.Fail(job.Outside) })
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		Watch(ctx, j, time.Minute, func(string) { t.Error("a failed job was reported") })
		if ctx.Err() != nil {
			t.Error("Watch outlived the job")
		}
	})
}

func TestDescribeGivesUpOnASilentRank(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j, err := job.Local(job.Config{Ranks: 2, CPUs: 1})
		if err != nil {
			t.Fatal(err)
		}
		j.Member(0).Advance(job.Running)
		if got, want := Describe(j), "rank 0: no answer (stopped, starved or dead)\nrank 1: not joined\n"; got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	})
}
