package ckpt_test

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/internal/store/storetest"
	"github.com/shmrun/shmrun/mpi"
)

var stateMiB = flag.Int("state-mib", 256, "size of a rank's state in BenchmarkCheckpoint")

func BenchmarkIdlePoint(b *testing.B) {
	b.ReportAllocs()
	must(b, newSite(b).started(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		for b.Loop() {
			if err := cp.Point(); err != nil {
				return err
			}
		}
		return nil
	}))
}

// BenchmarkCheckpoint compares requested checkpoints of one rank, by their medians,
// with a plain copy between touched buffers and with a plain write and fsync in
// $TMPDIR. Growth is in resident memory, as a fraction of the state.
//
//	go test -run '^$' -bench Checkpoint -benchtime 9x ./ckpt
func BenchmarkCheckpoint(b *testing.B) {
	state := slices.Repeat([]byte{1}, *stateMiB<<20)
	spare := slices.Clone(state)
	s := newSite(b, ckpt.Every(time.Hour))
	var pauses, copies, durables, writes []time.Duration
	var growth int
	must(b, s.open(1, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		before := resident(b, "VmRSS")
		cp.Register("state", &state)
		if _, err := cp.Restore(); err != nil {
			return err
		}
		cp.AwaitWrite()
		for generation := 1; b.Loop(); generation++ {
			began := time.Now()
			copy(spare, state)
			copies = append(copies, time.Since(began))

			plain := filepath.Join(s.dir, "plain")
			began = time.Now()
			err := writeAndSync(plain, state)
			writes = append(writes, time.Since(began))
			err = cmp.Or(err, os.Remove(plain), writeAndSync(plain, nil)) // so that freeing it is not charged to us

			began = time.Now()
			if err := cmp.Or(err, cp.Request(false), cp.Point()); err != nil {
				return err
			}
			pauses = append(pauses, time.Since(began))
			for ckpt.Durable(world) != uint64(generation) {
				if time.Sleep(200 * time.Microsecond); time.Since(began) > patience {
					return fmt.Errorf("checkpoint %d never became durable", generation)
				}
			}
			durables = append(durables, time.Since(began))
			cp.AwaitWrite()
		}
		growth = resident(b, "VmHWM") - before
		return nil
	}))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(pauses[0])/median(copies), "first-pause/copy")
	b.ReportMetric(median(pauses)/1e6, "pause-ms")
	b.ReportMetric(median(pauses)/median(copies), "pause/copy")
	b.ReportMetric(median(durables)/1e6, "durable-ms")
	b.ReportMetric(median(durables)/median(writes), "durable/write")
	b.ReportMetric(float64(growth)/float64(len(state)), "growth/state")
}

func writeAndSync(path string, data []byte) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return cmp.Or(err, f.Sync(), f.Close())
}

func median(times []time.Duration) float64 {
	return float64(slices.Sorted(slices.Values(times))[len(times)/2])
}

// resident returns a figure of the process's, in bytes.
func resident(b *testing.B, field string) int {
	status, err := os.ReadFile("/proc/self/status")
	must(b, err)
	kib, err := strconv.Atoi(string(regexp.MustCompile(field + `:\s*(\d+) kB`).FindSubmatch(status)[1]))
	must(b, err)
	return kib << 10
}

// The time for each value must not grow with their number.
func BenchmarkManyValues(b *testing.B) {
	for _, n := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			register := func(cp *ckpt.Checkpointer) {
				all := make([]int, n)
				cp.Register("all", &all)
				for i := range all {
					cp.Register(fmt.Sprint(i), new(all[i:i+1]))
				}
			}
			for b.Loop() {
				s := newSite(b, ckpt.FS(storetest.NewMem()))
				s.save(1, register)
				must(b, s.restore(1, register))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/value")
		})
	}
}

var arrayMiB = flag.Int("array-mib", 1024, "size of the array in BenchmarkResize")

// BenchmarkResize restores an array that 8 ranks saved as strips of rows, from the page cache. It
// gives the median time over that on 8 ranks, and each rank's memory beyond its data.
//
//	go test -run '^$' -bench Resize -benchtime 5x ./ckpt
func BenchmarkResize(b *testing.B) {
	side := int(math.Sqrt(float64(*arrayMiB << 17)))
	data := slices.Repeat([]float64{1}, side*side)
	s := newSite(b)
	run := func(parts [2]int, then func(*ckpt.Checkpointer) error) (took time.Duration) {
		wantError(b, s.open(parts[0]*parts[1], func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
			top, rows := mpi.Block(side, parts[0], world.Rank()/parts[1])
			left, columns := mpi.Block(side, parts[1], world.Rank()%parts[1])
			dims, own := []int{side, side}, data[top*side+left*rows:][:rows*columns]
			ckpt.RegisterDistributed(cp, "a", &own, func() ckpt.Layout {
				return ckpt.Layout{Dims: dims, Local: span(0, len(own)), Global: mpi.Subarray(dims, []int{top, left}, []int{rows, columns})}
			})
			err, began := mpi.Barrier(world), time.Now()
			if _, restoreErr := cp.Restore(); world.Rank() == 0 { // it ends with a collective
				err, took = cmp.Or(err, restoreErr), time.Since(began)
			}
			return cmp.Or(err, then(cp))
		}), ckpt.ErrStopped)
		return took
	}
	run([2]int{8, 1}, stop)
	counts, times := [][2]int{{8, 1}, {3, 1}, {1, 1}, {64, 1}, {1, 3}, {1, 12}, {8, 8}}, map[[2]int][]time.Duration{}
	growth := 0
	for b.Loop() {
		for _, parts := range counts {
			debug.FreeOSMemory()
			must(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // resets the peak
			before := resident(b, "VmRSS")
			times[parts] = append(times[parts], run(parts, func(*ckpt.Checkpointer) error { return ckpt.ErrStopped }))
			growth = max(growth, (resident(b, "VmHWM")-before)/(parts[0]*parts[1]))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[counts[0]])/1e6, "8x1-ms")
	for _, parts := range counts[1:] {
		b.ReportMetric(median(times[parts])/median(times[counts[0]]), fmt.Sprintf("%dx%d/8x1", parts[0], parts[1]))
	}
	b.ReportMetric(float64(growth)/(1<<20), "MiB/rank")
}
