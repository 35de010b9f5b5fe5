//go:build linux

package job

import (
	"errors"
	"os"
	"testing"
	"time"
)

// copyOn is in the middle of a copy when the job fails. It ends it, or as rank 2 dies.
func copyOn(m *Member) error {
	if !m.BeginCopy() {
		return errors.New("a healthy job refuses a copy")
	}
	m.Advance(Running)
	for !m.job.Failed() {
		time.Sleep(time.Millisecond)
	}
	if m.MatchWords()[0].Store(1); m.rank == 2 {
		os.Exit(0)
	}
	m.EndCopy()
	if m.BeginCopy() {
		return errors.New("a copy may begin after the failure")
	}
	return nil
}

func quiesce(t *testing.T, j *Job, rank int) {
	m, wait := j.Member(rank), play(t, j, "copy", rank)
	eventually(t, "the copy", func() bool { return m.State() == Running })
	j.Fail(0)
	if finishes(t, "Quiesce", m.Quiesce); m.MatchWords()[0].Load() != 1 {
		t.Error("Quiesce returned in the middle of a copy")
	}
	wait()
}

func TestQuiesceWaitsForACopy(t *testing.T) {
	bothKinds(t, smallest, func(t *testing.T, j *Job) { quiesce(t, j, 1) })
}

func TestQuiesceDoesNotWaitForTheDead(t *testing.T) {
	quiesce(t, create(t, Config{Ranks: 3, Tuning: smallest.Tuning}), 2)
}
