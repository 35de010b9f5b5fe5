package job

import (
	"math"
	"reflect"
	"strings"
	"testing"
)

// numbered returns a report whose length varies, and any part of which tells n.
func numbered(n int) Report {
	return Report{MoreBlocked: n, Blocked: []Blocked{{Site: strings.Repeat(string(rune('a'+n%26)), 4000+n%3*1000), More: n}}}
}

func TestAnswerIsNeverOlderThanItsTicket(t *testing.T) {
	for _, start := range []uint32{0, 1<<16 - 4, 1<<31 - 4, 1<<32 - 4} {
		m := must(Local(smallest)).Member(0)
		m.asked.Store(start)
		m.answered.Store(start)
		for n := range 4 {
			m.Serve(func() Report { t.Error("a report that nobody asked for"); return Report{} })
			ticket := m.Ask()
			if _, ok := m.Answer(ticket); ok || m.nudged.Load() == 0 {
				t.Fatalf("ticket %d was answered too soon, or the helper was not nudged", ticket)
			}
			m.Serve(func() Report { return numbered(n) })
			for _, ticket := range []uint32{ticket, start + 2} {
				if got, ok := m.Answer(ticket); !ok || !reflect.DeepEqual(got, numbered(n)) {
					t.Fatalf("ticket %d got report %d, %v; want %d", ticket, got.MoreBlocked, ok, n)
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
		ticket := m.Ask()
		m.Serve(func() Report { return numbered(1) })
		damage(m)
		if _, ok := m.Answer(ticket); ok {
			t.Errorf("%s, but there is an answer", name)
		}
	}
}

// serve rewrites the rank's report without a pause, until the job fails.
func serve(m *Member) error {
	for n := 0; !m.Job().Failed(); n++ {
		m.Ask()
		if m.Serve(func() Report { return numbered(n) }); n%16 == 0 {
			yield()
		}
	}
	return nil
}

func TestAnswerIsNeverTorn(t *testing.T) {
	bothKinds(t, smallest, func(t *testing.T, j *Job) {
		defer play(t, j, "serve", 1)()
		defer j.Fail(Outside)
		seen := map[int]bool{}
		eventually(t, "many reports", func() bool {
			if got, ok := j.Member(1).Answer(2); ok {
				if seen[got.MoreBlocked] = true; !reflect.DeepEqual(got, numbered(got.MoreBlocked)) {
					t.Fatalf("report %d is mixed with another", got.MoreBlocked)
				}
			}
			return len(seen) == 100
		})
	})
}
