//go:build linux

package job

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestWakeBeforeSleepIsNotLost(t *testing.T) {
	bothKinds(t, smallest, func(t *testing.T, j *Job) {
		m := j.Member(0)
		m.MarkAsleep()
		if sleeping, sleeps := m.Sleeping(); !sleeping || sleeps != 1 {
			t.Errorf("after MarkAsleep, Sleeping gives %v and %d", sleeping, sleeps)
		}
		finishes(t, "a sleep with a timeout", func() { m.Sleep(time.Millisecond); m.AwaitProgressWork(time.Millisecond) })
		m.Wake()
		finishes(t, "a sleep after Wake", func() { m.Sleep(0) })
		m.WakeProgress()
		finishes(t, "a sleep after WakeProgress", func() { m.AwaitProgressWork(0) })
	})
}

func TestWakeStartsProgressOnlyForARankThatIsAway(t *testing.T) {
	for name, c := range map[string]struct {
		before      func(*Member)
		progressDue uint32
	}{
		"awake":  {func(*Member) {}, 0},
		"asleep": {(*Member).MarkAsleep, 0},
		"away":   {(*Member).MarkAway, 1},
		"back":   {func(m *Member) { m.MarkAway(); m.MarkAwake() }, 0},
	} {
		m := must(Local(smallest)).Member(0)
		c.before(m)
		if m.Wake(); m.progressDue.Load() != c.progressDue || m.presence.Load() != awake {
			t.Errorf("%s: Wake left progressDue at %d and presence at %d", name, m.progressDue.Load(), m.presence.Load())
		}
	}
}

const strokes = 1000

// rally has two ranks take turns to send each other events. Each waits now as a poller
// and now as a progress goroutine, never with a timeout, and yields between the steps.
func rally(m *Member) error {
	stumble := func() {
		if rand.IntN(8) == 0 {
			yield()
		}
	}
	slept := 0
	for stroke := range uint64(strokes) {
		announce, sleep := m.MarkAsleep, m.Sleep
		if stroke%3 == 0 {
			announce, sleep = m.MarkAway, m.AwaitProgressWork
		}
		for due := stroke + uint64(m.Rank()); m.Events().Load() < due; m.MarkAwake() {
			stumble()
			announce()
			if stumble(); m.Events().Load() < due {
				stumble()
				sleep(0)
				slept++
			}
		}
		m.Job().Member(1 - m.Rank()).Notify()
	}
	if slept == 0 {
		return fmt.Errorf("rank %d never had to sleep", m.Rank())
	}
	return nil
}

func TestNoWakeUpIsLost(t *testing.T) {
	bothKinds(t, smallest, func(t *testing.T, j *Job) { play(t, j, "rally", 0, 1)() })
}

// blockedOn reports whether a goroutine of ours sleeps on the word in earnest.
func blockedOn(j *Job, word *atomic.Uint32, method string) bool {
	if j.InProcess() {
		stacks := make([]byte, 1<<20)
		return slices.ContainsFunc(bytes.Split(stacks[:runtime.Stack(stacks, true)], []byte("\n\n")), func(stack []byte) bool {
			return bytes.Contains(stack, []byte("[chan receive")) && bytes.Contains(stack, []byte("(*Member)."+method))
		})
	}
	return slices.ContainsFunc(must(filepath.Glob("/proc/self/task/*/syscall")), func(file string) bool {
		call, _ := os.ReadFile(file) // the thread may have ended
		return bytes.Contains(call, fmt.Appendf(nil, " %p 0x0 ", word))
	})
}

func TestFailWakesThoseWhoseWakerDied(t *testing.T) {
	if _, err := os.ReadFile("/proc/self/syscall"); err != nil {
		t.Skipf("cannot see who sleeps: %v", err)
	}
	bothKinds(t, smallest, func(t *testing.T, j *Job) {
		m := j.Member(0)
		var sleepers sync.WaitGroup
		sleepers.Go(func() {
			for m.MarkAsleep(); !j.Failed(); m.MarkAsleep() {
				m.Sleep(0)
			}
		})
		sleepers.Go(func() {
			for !j.Failed() {
				m.AwaitProgressWork(0)
			}
		})
		eventually(t, "both to sleep", func() bool {
			return blockedOn(j, &m.presence, "Sleep") && blockedOn(j, &m.progressDue, "AwaitProgressWork")
		})

		// Rank 1 gets this far into Wake and WakeProgress, and is killed.
		m.presence.Swap(awake)
		m.progressDue.Swap(1)
		j.Fail(1)
		finishes(t, "the sleep", sleepers.Wait)
	})
}

func TestActiveCountsRanksThatWantACPU(t *testing.T) {
	j, err := Local(Config{Ranks: 3, CPUs: 1})
	if err != nil {
		t.Fatal(err)
	}
	a, b := j.Member(0), j.Member(1)
	for i, step := range []struct {
		do   func()
		want int
	}{
		{a.MarkAsleep, 2}, {a.MarkAsleep, 2}, {b.MarkAsleep, 1}, {a.Wake, 2}, {a.MarkAwake, 2}, {b.MarkAway, 3}, {b.Wake, 3},
		{func() { a.Advance(Finishing) }, 3}, {func() { a.Advance(Finished) }, 2},
	} {
		if step.do(); j.Active() != step.want {
			t.Fatalf("after step %d, %d ranks are active, want %d", i, j.Active(), step.want)
		}
	}
}
