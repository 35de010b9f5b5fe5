//go:build linux

package growth

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

const short, long = 2_000, 20_000

// A trial is one run of a case.
type trial struct {
	*mpi.Comm
	n   int
	dir string // empty at first, and shared by the case's jobs
}

// A cost is what a process has spent, and holds.
type cost struct {
	cpu             time.Duration
	allocated, kept float64
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func collect() (stats runtime.MemStats) {
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats
}

// add runs the jobs one after another, and adds their cost. Starting and finishing
// a job, which would hide the growth, is left out.
func (c *cost) add(b *testing.B, ranks, n int, jobs []func(trial)) {
	dir := b.TempDir()
	for i, job := range jobs {
		var ending error
		if i < len(jobs)-1 {
			ending = ckpt.ErrStopped // so that the next resumes
		}
		var (
			before         runtime.MemStats
			began          time.Duration
			ready, working sync.WaitGroup
		)
		ready.Add(ranks)
		working.Add(ranks)
		start := sync.OnceFunc(func() { before, began = collect(), cpuTime() })
		end := sync.OnceFunc(func() {
			c.cpu += cpuTime() - began
			after := collect()
			c.allocated += float64(after.TotalAlloc - before.TotalAlloc)
			c.kept = max(float64(after.HeapAlloc)-float64(before.HeapAlloc), 0)
		})
		ctx, cancel := context.WithTimeout(b.Context(), 5*time.Minute)
		err := mpi.RunContext(ctx, ranks, func(world *mpi.Comm) error {
			ready.Done()
			ready.Wait()
			start()
			func() {
				defer working.Done()
				job(trial{world, n, dir})
			}()
			working.Wait()
			end()
			return ending
		}, mpi.Tune("chunk=1K")) // which makes room for that many communicators
		if cancel(); !errors.Is(err, ending) {
			b.Fatal(err)
		}
	}
}

func BenchmarkGrowth(b *testing.B) {
	// Otherwise only the longer run would outgrow the smallest heap, and pay for collections.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1 << 30))
	for _, c := range cases {
		b.Run(c.name, func(b *testing.B) {
			var few, many cost
			for b.Loop() {
				few.add(b, c.ranks, short, c.jobs)
				many.add(b, c.ranks, long, c.jobs)
			}
			b.ReportMetric(float64(many.cpu)/float64(b.N), "ns/op")
			b.ReportMetric(float64(many.cpu)/float64(few.cpu), "cpu-ratio")
			b.ReportMetric(many.allocated/few.allocated, "alloc-ratio")
			b.ReportMetric(many.kept/1024, "kept-KiB")
		})
	}
}

// check fails the job.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
