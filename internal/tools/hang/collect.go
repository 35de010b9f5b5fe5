package hang

import (
	"slices"
	"time"

	"github.com/shmrun/shmrun/internal/job"
)

// answerTimeout is how long collect waits after the last answer for one more.
const answerTimeout = time.Second

// A rankState is what could be learnt of one rank.
type rankState struct {
	job.Report
	state    job.State
	pid      int // zero for a goroutine
	answered bool
	// woke is set unless the rank slept from before the first answer until after the
	// last. Whatever is sent to a rank wakes it. So the reports of the ranks that did
	// not wake were all true at the same time, and no message was on its way to them.
	woke bool
}

func (s *rankState) live() bool { return s.state == job.Running || s.state == job.Finishing }

// collect asks every live rank for its report.
func collect(j *job.Job) []rankState {
	ranks := make([]rankState, j.Config.Ranks)
	queries := make([]uint32, len(ranks))
	sleeps := make([]uint64, len(ranks))
	for rank := range ranks {
		var asleep bool
		asleep, sleeps[rank] = j.Member(rank).Sleeping()
		ranks[rank].woke = !asleep
	}
	var silent []int
	for rank := range ranks {
		m, s := j.Member(rank), &ranks[rank]
		if !j.InProcess() {
			s.pid, _ = m.PID()
		}
		if s.state = m.State(); s.live() {
			queries[rank] = m.Ask()
			silent = append(silent, rank)
		}
	}
	for lastAnswer := time.Now(); len(silent) > 0 && time.Since(lastAnswer) < answerTimeout; {
		time.Sleep(2 * time.Millisecond)
		silent = slices.DeleteFunc(silent, func(rank int) bool {
			m, s := j.Member(rank), &ranks[rank]
			if report, ok := m.Answer(queries[rank]); ok {
				s.Report, s.answered, lastAnswer = report, true, time.Now()
			}
			s.state = m.State()
			return s.answered || !s.live()
		})
	}
	for rank := range ranks {
		if asleep, now := j.Member(rank).Sleeping(); !asleep || now != sleeps[rank] {
			ranks[rank].woke = true
		}
	}
	return ranks
}
