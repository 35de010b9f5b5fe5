//go:build linux

package job

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
)

// numbered returns a long report, any part of which tells n. All have one length,
// so that a mixture of two still decodes.
func numbered(n int) Report {
	return Report{Blocked: []Blocked{{Site: strings.Repeat(fmt.Sprintf("%08d", n), 5000)}}}
}

func TestAnswerIsNeverOlderThanItsQuestion(t *testing.T) {
	for _, start := range []uint32{0, 1<<16 - 4, 1<<31 - 4, 1<<32 - 4} {
		m := must(Local(smallest)).Member(0)
		m.asked.Store(start)
		m.answered.Store(start)
		for n := range 4 {
			m.Serve(func() Report { t.Error("a report that nobody asked for"); return Report{} })
			seq := m.Ask()
			if _, ok := m.Answer(seq); ok || m.progressDue.Load() == 0 {
				t.Fatalf("question %d was answered too soon, or the progress goroutine was not woken", seq)
			}
			m.Serve(func() Report { return numbered(n) })
			for _, seq := range []uint32{seq, start + 2} {
				if got, ok := m.Answer(seq); !ok || !reflect.DeepEqual(got, numbered(n)) {
					t.Fatalf("question %d did not get report %d; answered: %v", seq, n, ok)
				}
			}
		}
	}
}

func TestDamagedReportIsNoAnswer(t *testing.T) {
	for name, damage := range map[string]func(*Member){
		"its writer died": func(m *Member) { m.answered.Add(1) },
		"no length":       func(m *Member) { m.reportWords()[0].Store(0) },
		"garbage": func(m *Member) {
			m.reportWords()[0].Store(math.MaxUint64)
			m.reportWords()[1].Store(math.MaxUint64)
		},
		"too long to fit": func(m *Member) {
			m.Ask()
			m.Serve(func() Report { return Report{Blocked: []Blocked{{Site: strings.Repeat("x", reportBytes)}}} })
		},
	} {
		m := must(Local(smallest)).Member(0)
		seq := m.Ask()
		m.Serve(func() Report { return numbered(1) })
		damage(m)
		if _, ok := m.Answer(seq); ok {
			t.Errorf("%s, but there is an answer", name)
		}
	}
}

// serve rewrites the rank's report without a pause, until the job fails.
func serve(m *Member) error {
	for n := 0; !m.Job().Failed(); n++ {
		m.Ask()
		m.Serve(func() Report { return numbered(n) })
	}
	return nil
}

func TestAnswerIsNeverTorn(t *testing.T) {
	bothKinds(t, smallest, func(t *testing.T, j *Job) {
		defer play(t, j, "serve", 1)()
		defer j.Fail(Outside)
		seen, overlaps := map[string]bool{}, 0
		eventually(t, "many reports, and reads that overlap a write", func() bool {
			for range 50 {
				got, ok := j.Member(1).Answer(2)
				if !ok {
					overlaps += min(len(seen), 1)
					continue
				}
				text := got.Blocked[0].Site
				if seen[text[:8]] = true; strings.Repeat(text[:8], len(text)/8) != text {
					t.Fatalf("report %s is mixed with another", text[:8])
				}
			}
			return len(seen) >= 30 && overlaps >= 30
		})
	})
}
