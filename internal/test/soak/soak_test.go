package soak

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

const (
	// A run of fullLength must carry fullCount messages.
	fullLength = 20 * time.Minute
	fullCount  = 1_000_000_000

	// Memory is flat if it grows by less than this. Each rank keeps up to 4 MiB of
	// spare buffers, which it may come by at any time. In a full run, a leak of one
	// byte a message is several times the allowance.
	heapAllowance     = 16 << 20
	residentAllowance = 32 << 20
)

// A usage is a process's memory, in bytes.
type usage struct{ Heap, Resident int }

func measure(t testing.TB) usage {
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	statm, err := os.ReadFile("/proc/self/statm")
	check(t, err)
	var size, pages int
	_, err = fmt.Sscan(string(statm), &size, &pages)
	check(t, err)
	return usage{int(stats.HeapAlloc), pages * os.Getpagesize()}
}

// trend returns the most that was used in the first third of the samples, by when
// the pools have filled, and the least in the last third.
func trend(samples []usage) (early, late usage) {
	third := (len(samples) + 2) / 3
	early, late = samples[0], samples[len(samples)-1]
	for i := range third {
		first, last := samples[i], samples[len(samples)-1-i]
		early = usage{max(early.Heap, first.Heap), max(early.Resident, first.Resident)}
		late = usage{min(late.Heap, last.Heap), min(late.Resident, last.Resident)}
	}
	return early, late
}

func wantFlat(t testing.TB, samples []usage) {
	t.Helper()
	const mib = 1 << 20
	early, late := trend(samples)
	t.Logf("over %d samples the heap went from %.1f to %.1f MiB, and resident memory from %d to %d MiB", len(samples),
		float64(early.Heap)/mib, float64(late.Heap)/mib, early.Resident/mib, late.Resident/mib)
	if late.Heap-early.Heap > heapAllowance || late.Resident-early.Resident > residentAllowance {
		t.Error("memory is not flat")
	}
}

// A tally is what a long job did.
type tally struct{ Messages, Bytes, Programs uint64 }

// endure alternates bursts and random programs in one job, for about the duration.
// It returns the same tally on every rank, with samples of the caller's memory.
func endure(t testing.TB, world *mpi.Comm, seed, windows int, duration time.Duration) (tally, []usage) {
	const samplesWanted = 30
	c, err := world.Dup()
	check(t, err)
	s, start := newStream(c), time.Now()
	var samples []usage
	cycle := 0
	for elapsed := []time.Duration{0}; cycle == 0 || elapsed[0] < duration; cycle++ {
		for sink := range world.Size() {
			check(t, s.burst(sink, windows, (cycle+sink)%2 == 1))
		}
		if err := programs.Example(seed+cycle).play(world, coverage{}); err != nil {
			t.Fatalf("the program of seed %d: %v", seed+cycle, err)
		}
		elapsed[0] = time.Since(start)
		if check(t, mpi.Allreduce(world, elapsed, elapsed, mpi.Max)); elapsed[0] >= time.Duration(len(samples))*duration/samplesWanted {
			samples = append(samples, measure(t))
			check(t, mpi.Barrier(world))
		}
	}

	sentToUs := make([]uint64, world.Size())
	check(t, mpi.Alltoall(world, s.sent, sentToUs))
	if _, extra, err := mpi.Iprobe[byte](c, mpi.AnySource, mpi.AnyTag); extra || err != nil || !slices.Equal(sentToUs, s.received) {
		t.Errorf("%v messages were sent and %v received; one is left over: %v; error: %v", sentToUs, s.received, extra, err)
	}
	sums := []uint64{0, s.bytes}
	for _, n := range s.received {
		sums[0] += n
	}
	check(t, mpi.Allreduce(world, sums, sums, mpi.Sum))
	return tally{sums[0], sums[1], uint64(cycle)}, samples
}

var kinds = []struct {
	name   string
	option mpitest.Option
}{{"processes", mpitest.Processes()}, {"goroutines", mpitest.Option{}}}

func TestStreams(t *testing.T) {
	for _, kind := range kinds {
		t.Run(kind.name, func(t *testing.T) {
			mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
				const windows = 500
				if got, _ := endure(t, world, 1, windows, 0); got.Messages != 3*2*windows*window {
					t.Errorf("%d messages were counted", got.Messages)
				}
			}, kind.option)
		})
	}
}

func TestAStreamNoticesEveryFault(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		s := newStream(world)
		first, second := s.compose(nil, 0), s.compose(nil, 0)
		damaged := slices.Clone(first)
		damaged[len(damaged)/2] ^= 1
		for i, c := range []struct {
			message []byte
			good    bool
		}{{second, false}, {damaged, false}, {first[:3], false}, {first, true}, {first, false}, {second, true}} {
			if err := s.verify(c.message, mpi.Status{Count: len(c.message)}); (err == nil) != c.good {
				t.Errorf("case %d: got error %v", i, err)
			}
		}
	})
}

// TestSoak goes through epochs. Each gives a fifth of its time to short jobs with
// random setups, and the rest to one long job, in which a leak would add up.
func TestSoak(t *testing.T) {
	setting := os.Getenv("SHMRUN_SOAK")
	if setting == "" {
		t.Skip("runs for the duration in SHMRUN_SOAK, such as 20m")
	}
	duration, err := time.ParseDuration(setting)
	if err != nil || duration <= 0 {
		t.Fatalf("SHMRUN_SOAK is %q, which is not a duration such as 20m", setting)
	}
	var (
		total   tally
		samples []usage
	)
	base, start, longRanks := baseSeed(t), time.Now(), []int{2, 2, 3, 3, 2, 2}
	epoch := duration / time.Duration(len(longRanks))
	for i, ranks := range longRanks {
		kind, seed := kinds[i%len(kinds)], base+i<<24
		t.Run(strconv.Itoa(i)+" "+kind.name+" short", func(t *testing.T) {
			for job, end := 0, time.Now().Add(epoch/5); job == 0 || time.Now().Before(end); job++ {
				seededJob(t, seed+job, kind.option)
				total.Programs += programsPerJob
			}
		})
		t.Run(strconv.Itoa(i)+" "+kind.name+" long", func(t *testing.T) {
			got := longJob(t, ranks, seed, epoch*4/5, kind.option)
			total = tally{total.Messages + got.Messages, total.Bytes + got.Bytes, total.Programs + got.Programs}
			samples = append(samples, measure(t))
		})
		if t.Failed() {
			return
		}
	}
	if len(samples) != len(longRanks) {
		return // only some subtests were asked for
	}
	wantFlat(t, samples)
	t.Logf("in %v: %d checksummed messages, %.1f GiB, none lost, repeated or reordered; %d random programs",
		time.Since(start).Round(time.Second), total.Messages, float64(total.Bytes)/(1<<30), total.Programs)
	if duration >= fullLength && total.Messages < fullCount {
		t.Errorf("a run of %v must carry at least %d messages", fullLength, fullCount)
	}
}

func longJob(t *testing.T, ranks, seed int, duration time.Duration, kind mpitest.Option) (got tally) {
	path := filepath.Join(mpitest.SharedDir(t), "tally")
	smallBudget := mpitest.Tune("budget=256K") // so that the pools reach their full size early
	mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
		// Long bursts keep the rate up, and short ones give a short run its samples.
		windows := min(max(int(duration/time.Millisecond), 1), 1<<15)
		got, samples := endure(t, world, seed, windows, duration)
		if wantFlat(t, samples); world.Rank() == 0 {
			text, err := json.Marshal(got)
			check(t, err)
			check(t, os.WriteFile(path, text, 0o666))
		}
	}, kind, smallBudget, mpitest.Timeout(duration+programTimeout))
	text, err := os.ReadFile(path)
	check(t, err)
	check(t, json.Unmarshal(text, &got))
	t.Logf("%d ranks: %d messages and %d programs", ranks, got.Messages, got.Programs)
	return got
}
