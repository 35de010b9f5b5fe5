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

	// A job with a goal in messages has this long for each.
	slowestMessage = 3 * time.Microsecond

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

// A goal is how long a soak or a part of one goes on: for a duration, or else for a number of messages.
type goal struct {
	duration time.Duration
	messages uint64
}

func parseGoal(setting string) (g goal, ok bool) {
	if n, err := strconv.ParseFloat(setting, 64); err == nil {
		return goal{messages: uint64(n)}, n >= 1 && n <= 1e15
	}
	duration, err := time.ParseDuration(setting)
	return goal{duration: duration}, err == nil && duration > 0
}

// progress is 1 or more once the goal is met.
func (g goal) progress(elapsed time.Duration, messages uint64) float64 {
	if g.messages != 0 {
		return float64(messages) / float64(g.messages)
	}
	return float64(elapsed) / float64(g.duration)
}

// endure alternates bursts and random programs in one job, until the goal is met.
// It returns the same tally on every rank, with samples of the caller's memory.
func endure(t testing.TB, world *mpi.Comm, seed, windows int, g goal) (tally, []usage) {
	const samplesWanted = 30
	c, err := world.Dup()
	check(t, err)
	s, start := newStream(c), time.Now()
	var samples []usage
	cycle := 0
	for progress := 0.0; progress < 1; cycle++ {
		for sink := range world.Size() {
			check(t, s.burst(sink, windows, (cycle+sink)%2 == 1, cycle%7 == 0))
		}
		if err := programs.Example(seed+cycle).play(world, coverage{}); err != nil {
			t.Fatalf("the program of seed %d: %v", seed+cycle, err)
		}
		messages, err := mpi.AllreduceOne(world, s.count(), mpi.Sum)
		check(t, err)
		progress, err = mpi.AllreduceOne(world, g.progress(time.Since(start), messages), mpi.Max)
		if check(t, err); progress*samplesWanted >= float64(len(samples)) {
			samples = append(samples, measure(t))
			check(t, mpi.Barrier(world))
		}
	}

	sentToUs := make([]uint64, world.Size())
	check(t, mpi.Alltoall(world, s.sent, sentToUs))
	if _, extra, err := mpi.Iprobe[byte](c, mpi.AnySource, mpi.AnyTag); extra || err != nil || !slices.Equal(sentToUs, s.received) {
		t.Errorf("%v messages were sent and %v received; one is left over: %v; error: %v", sentToUs, s.received, extra, err)
	}
	sums := []uint64{s.count(), s.bytes}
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
				const windows = 250
				if got, _ := endure(t, world, 1, windows, goal{messages: 3*2*windows*window + 1}); got.Messages != 2*3*2*windows*window {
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

// Each epoch has a long job, which carries some fortieths of a goal in messages. Two ranks are
// much the faster where there are only two CPUs.
var epochs = []struct {
	ranks     int
	fortieths uint64
}{{2, 9}, {2, 9}, {3, 2}, {3, 2}, {2, 9}, {2, 9}}

// TestSoak goes through epochs. Each has short jobs with random setups, and then one
// long job, in which a leak would add up. The short jobs get a fifth of a duration.
func TestSoak(t *testing.T) {
	const messagesPerShortJob = 50_000_000
	setting := os.Getenv("SHMRUN_SOAK")
	if setting == "" {
		t.Skip("runs for the duration or the number of messages in SHMRUN_SOAK, such as 20m or 1e10")
	}
	whole, ok := parseGoal(setting)
	if !ok {
		t.Fatalf("SHMRUN_SOAK is %q, which is neither a duration such as 20m nor a number of messages such as 1e10", setting)
	}
	var (
		total   tally
		samples []usage
	)
	base, start, duration := baseSeed(t), time.Now(), whole.duration/time.Duration(len(epochs))
	for i, epoch := range epochs {
		kind, seed, messages := kinds[i%len(kinds)], base+i<<24, (whole.messages*epoch.fortieths+39)/40
		t.Run(strconv.Itoa(i)+" "+kind.name+" short", func(t *testing.T) {
			for job, end := 0, time.Now().Add(duration/5); job <= int(messages/messagesPerShortJob) || time.Now().Before(end); job++ {
				seededJob(t, seed+job, kind.option)
				total.Programs += programsPerJob
			}
		})
		t.Run(strconv.Itoa(i)+" "+kind.name+" long", func(t *testing.T) {
			got := longJob(t, epoch.ranks, seed, goal{duration * 4 / 5, messages}, kind.option)
			total = tally{total.Messages + got.Messages, total.Bytes + got.Bytes, total.Programs + got.Programs}
			samples = append(samples, measure(t))
		})
		if t.Failed() {
			return
		}
	}
	if len(samples) != len(epochs) {
		return // only some subtests were asked for
	}
	wantFlat(t, samples)
	t.Logf("in %v: %d checksummed messages, %.1f GiB, none lost, repeated or reordered; %d random programs",
		time.Since(start).Round(time.Second), total.Messages, float64(total.Bytes)/(1<<30), total.Programs)
	if whole.duration >= fullLength {
		whole.messages = fullCount
	}
	if total.Messages < whole.messages {
		t.Errorf("a run of %s must carry at least %d messages", setting, whole.messages)
	}
}

func longJob(t *testing.T, ranks, seed int, g goal, kind mpitest.Option) (got tally) {
	path := filepath.Join(mpitest.SharedDir(t), "tally")
	smallBudget := mpitest.Tune("budget=256K") // so that the pools reach their full size early
	mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
		// Long bursts keep the rate up, and short ones give a short run its samples.
		windows := min(max(int(g.duration/time.Millisecond), int(g.messages>>13), 1), 1<<16)
		got, samples := endure(t, world, seed, windows, g)
		if wantFlat(t, samples); world.Rank() == 0 {
			text, err := json.Marshal(got)
			check(t, err)
			check(t, os.WriteFile(path, text, 0o666))
		}
	}, kind, smallBudget, mpitest.Timeout(g.duration+time.Duration(g.messages)*slowestMessage+programTimeout))
	text, err := os.ReadFile(path)
	check(t, err)
	check(t, json.Unmarshal(text, &got))
	t.Logf("%d ranks: %d messages and %d programs", ranks, got.Messages, got.Programs)
	return got
}
