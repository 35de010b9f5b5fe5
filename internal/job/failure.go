package job

import (
	"errors"
	"strings"

	"github.com/shmrun/shmrun/internal/base/fault"
)

// Outside is the culprit of a failure that no rank caused, such as a timeout.
const Outside = -1

// A Failure is why a job ended early.
type Failure struct {
	Rank  int    // the culprit, or Outside
	Code  int    // the exit code that the culprit means to have; 0 if it left none
	Cause string // the error text that it recorded; empty if it left none
}

// Record keeps the rank's intended exit code and the cause of its failure, which a
// wrapper such as "go run" would hide. Only the first call counts. A long cause is
// visibly shortened.
func (m *Member) Record(code int, cause string) {
	if !m.causeLen.CompareAndSwap(0, -1) {
		return
	}
	m.code.Store(int32(code))
	// order(cause): the text is written before its length; Recorded loads the
	// length first.
	m.causeLen.Store(int32(copy(m.cause[:], fault.Shorten(cause, len(m.cause)))) + 1)
}

// Recorded returns what Record kept.
func (m *Member) Recorded() (code int, cause string, ok bool) {
	// order(cause): pairs with the store in Record.
	n := int(m.causeLen.Load()) - 1
	if n < 0 || n > len(m.cause) {
		return 0, "", false
	}
	return int(m.code.Load()), strings.ToValidUTF8(string(m.cause[:n]), "\uFFFD"), true
}

// Fail ends the job: every rank's calls fail from now on, even where they
// sleep. Record the culprit's cause first. It reports whether this was the
// job's first failure.
func (j *Job) Fail(culprit int) bool {
	first := j.header.failed.CompareAndSwap(0, uint32(culprit+2))
	// Wake everyone even if this failure is not the first, since the first caller may have
	// died half way.
	for rank := range j.members {
		m := &j.members[rank]
		m.Notify()
		m.WakeProgress()
		// A rank may have died between changing a word and waking its sleeper. The word
		// then says that no wake-up is needed, so wake both sleepers regardless.
		m.poller.wake(&m.presence)
		m.progress.wake(&m.progressDue)
	}
	return first
}

// Stop fails the job from outside, for a cause that only this process can see.
func (j *Job) Stop(cause error) {
	j.stopCause.CompareAndSwap(nil, &cause)
	j.Fail(Outside)
}

// StopCause returns why a job whose culprit is Outside failed.
func (j *Job) StopCause() error {
	if cause := j.stopCause.Load(); cause != nil {
		return *cause
	}
	return errors.New("the launcher ended it")
}

// Failed reports whether the job has failed.
func (j *Job) Failed() bool { return j.header.failed.Load() != 0 }

// Failure returns the job's first failure, if there has been one.
func (j *Job) Failure() (Failure, bool) {
	failed := j.header.failed.Load()
	f := Failure{Rank: Outside}
	if rank := int(failed) - 2; rank >= 0 && rank < len(j.members) {
		f.Rank = rank
		f.Code, f.Cause, _ = j.members[rank].Recorded()
	}
	return f, failed != 0
}
