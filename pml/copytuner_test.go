package pml

import (
	"testing"
	"time"
)

// A machine is a clock on which transfers take a set time on each copy path.
type machine struct {
	copyTuner
	now  time.Duration
	took [2]time.Duration
}

// run makes transfers, and returns how many took each path.
func (m *machine) run(transfers, size int) (went [2]int) {
	clock := func() time.Duration { return m.now }
	for range transfers {
		path := m.begin(size, clock)
		m.now += m.took[path]
		m.end(clock)
		went[path]++
	}
	return went
}

func TestTheFasterPathWinsAsTheMachineChanges(t *testing.T) {
	const us, transfers = time.Microsecond, 4000
	var m machine
	for _, phase := range []struct {
		took   [2]time.Duration
		winner copyPath
	}{
		{[2]time.Duration{pipeline: 50 * us, kernel: 65 * us}, pipeline},
		{[2]time.Duration{pipeline: 250 * us, kernel: 75 * us}, kernel},
		{[2]time.Duration{pipeline: 50 * us, kernel: 65 * us}, pipeline},
		{[2]time.Duration{pipeline: 50 * us, kernel: 49 * us}, pipeline}, // within the handicap
	} {
		m.took = phase.took
		m.run(trialEvery+2*trialBursts, 1<<20)
		began := m.now
		went := m.run(transfers, 1<<20)
		if best := transfers * phase.took[phase.winner]; m.now-began > best+best/50 || went[phase.winner] < transfers*8/10 {
			t.Errorf("with times %v the transfers went %v and took %v, where %v was possible", phase.took, went, m.now-began, best)
		}
	}
}

func TestBothPathsAreTriedAtOnce(t *testing.T) {
	m := machine{took: [2]time.Duration{pipeline: time.Second, kernel: time.Millisecond}}
	if went := m.run(4*trialBursts, 1<<30); went[pipeline] != 1+trialBursts {
		t.Errorf("the first transfers went %v, want %d through the pipeline", went, 1+trialBursts)
	}
}

func TestSizesAreJudgedApart(t *testing.T) {
	m := machine{took: [2]time.Duration{pipeline: 200, kernel: 100}}
	m.run(10, 4<<20)
	m.took = [2]time.Duration{pipeline: 100, kernel: 200}
	m.run(10, minTuned)
	if small, large := m.run(1, minTuned), m.run(1, 4<<20); small[pipeline] != 1 || large[kernel] != 1 {
		t.Errorf("a small transfer went %v and a large one %v", small, large)
	}
}

func TestOverlappingTransfersTakeOnePath(t *testing.T) {
	m := machine{copyTuner: copyTuner{warmed: coldBytes}}
	for range 4 * trialBursts {
		clock := func() time.Duration { m.now++; return m.now }
		first := m.begin(1<<20, clock)
		for range 4 * trialBursts {
			if path := m.begin(minTuned, clock); path != first {
				t.Fatalf("a burst began by path %d and went on by path %d", first, path)
			}
		}
		m.end(clock)
	}
}

func TestASpoiltTrialIsSoonRepeated(t *testing.T) {
	const us = time.Microsecond
	m := machine{took: [2]time.Duration{pipeline: 2000 * us, kernel: 108 * us}}
	m.run(2+2*trialBursts, 1<<20)
	m.took[pipeline] = 65 * us
	if went := m.run(200, 1<<20); went[pipeline] < 160 {
		t.Errorf("after page faults in the pipeline's first transfers, the next went %v", went)
	}
}

func TestPageFaultsDoNotCountAgainstThePipeline(t *testing.T) {
	const us, size = time.Microsecond, 64 << 10
	m := machine{took: [2]time.Duration{pipeline: 40 * us, kernel: 6 * us}}
	m.run(1<<20/size, size) // the ring's first lap
	m.took[pipeline] = 4 * us
	if went := m.run(1000, size); went[kernel] > 30 {
		t.Errorf("the transfers went %v", went)
	}
}
