package pml

import (
	"slices"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/job"
)

// newYielder returns the yielder of rank 0 of two process ranks on CPU 0, and rank 1.
func newYielder(t *testing.T) (*yielder, *Engine) {
	engines := newEngines(t, 2)
	for _, e := range engines {
		e.self.Advance(job.Running)
		e.self.MarkResting()
	}
	return &yielder{self: engines[0].self, job: engines[0].job, longWork: longTurn}, engines[1]
}

func TestOnlyAStrangerIsAvoided(t *testing.T) {
	const began, now = time.Second, time.Second + 5*longYield
	for name, c := range map[string]struct {
		sibling func(*Engine)
		avoided bool
	}{
		"no rank has run":                  {func(*Engine) {}, true},
		"a rank has just yielded":          {func(e *Engine) { e.job.CPU(0).Released.Store(int64(now - longYield/2)) }, false},
		"a rank was preempted at its work": {func(e *Engine) { e.self.MarkWorking(0, began) }, false},
		"a rank works on another CPU":      {func(e *Engine) { e.self.MarkWorking(1, began) }, true},
		"a rank has worked for too long":   {func(e *Engine) { e.self.MarkWorking(0, now-2*longTurn) }, true},
	} {
		y, sibling := newYielder(t)
		y.release(began)
		c.sibling(sibling)
		y.judge(0, now)
		if avoided := time.Duration(y.job.CPU(0).Avoided.Load()) > now; avoided != c.avoided {
			t.Errorf("%s: avoided is %v", name, avoided)
		}
	}
}

func TestARankThatIsStartingIsNoStranger(t *testing.T) {
	j, err := job.Local(job.Config{Ranks: 2, CPUs: 1})
	check(t, err)
	y := yielder{self: j.Member(0), job: j, longWork: longTurn}
	y.judge(0, time.Second)
	if until := j.CPU(0).Avoided.Load(); until != 0 {
		t.Errorf("the CPU is avoided until %d", until)
	}
}

func TestPenaltyGrowsWhileAStrangerStays(t *testing.T) {
	y, _ := newYielder(t)
	cpu, now := y.job.CPU(0), time.Minute
	var got []time.Duration
	for _, quiet := range []time.Duration{0, 0, 0, 0, 0, 0, 0, time.Minute} {
		now += quiet
		y.release(now)
		y.judge(0, now+2*longYield)
		now = time.Duration(cpu.Avoided.Load())
		got = append(got, time.Duration(cpu.Penalty.Load())/time.Millisecond)
	}
	if want := []time.Duration{1, 4, 16, 64, 256, 1000, 1000, 1}; !slices.Equal(got, want) {
		t.Errorf("the penalties are %d ms, want %d", got, want)
	}
}
