package mpitest

import (
	"io"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/mpi"
)

const (
	defaultTimeout = 2 * time.Minute
	// grace is how long the ranks have to end once their time is up.
	grace = 2 * time.Second
)

// A trial is one call of Run.
type trial struct {
	t       testing.TB
	ordinal int // among the test's calls
	ranks   int
	body    func(testing.TB, *mpi.Comm)

	start   starter
	tuning  string
	options []mpi.Option
	timeout time.Duration
}

// A starter is a way to start ranks. It has each call [trial.play], and returns
// what they recorded, and why the job failed if it did.
type starter func(*trial) (outcome, error)

// An outcome is the set of things that have happened to some ranks.
type outcome uint8

const (
	failed  outcome = 1 << iota
	skipped         // which also ends the job
	ended           // a rank ended the job on purpose, and has said why
)

// Run calls body on each rank of a new job, and returns when all have finished.
//
// Each rank has its own testing.TB, whose messages name the rank. Its Error fails
// the test and carries on. Its Fatal and Skip, from any goroutine, end the whole
// job, and what the other ranks then report is dropped. Its cleanups run when
// body returns, and can still communicate.
//
// If any rank fails or panics, or the time runs out, Run ends the test as
// t.Fatal does. Otherwise, if any rank skips, it skips the test.
func Run(t testing.TB, ranks int, body func(t testing.TB, world *mpi.Comm), opts ...Option) {
	t.Helper()
	tr := &trial{t: t, ordinal: nextOrdinal(t), ranks: ranks, body: body, start: startGoroutines, timeout: defaultTimeout}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(tr)
		}
	}
	if err := host.CheckClock(); err != nil {
		t.Fatalf("mpitest: %v", err)
	}
	if assigned != nil {
		assigned.serve(tr)
		return
	}
	if tr.timeout <= 0 {
		t.Fatalf("mpitest: the timeout, %v, is not positive", tr.timeout)
	}
	tr.meetDeadline()
	switch result, err := tr.start(tr); {
	case err != nil && result&ended == 0:
		t.Fatalf("mpitest: %v", err)
	case result&failed != 0:
		t.FailNow()
	case result&skipped != 0:
		t.SkipNow()
	}
}

// meetDeadline leaves time for a report before "go test" gives up.
func (tr *trial) meetDeadline() {
	if t, ok := tr.t.(interface{ Deadline() (time.Time, bool) }); ok {
		if deadline, ok := t.Deadline(); ok {
			left := time.Until(deadline)
			tr.timeout = min(tr.timeout, max(left-2*grace, left/2, time.Millisecond).Round(time.Millisecond))
		}
	}
}

// play runs the body as one rank. Messages go to out, each in one Write, and
// record is told of each addition to the outcome as it happens.
func (tr *trial) play(world *mpi.Comm, out io.Writer, record func(outcome)) {
	t := newRankTB(tr.t, world, out, record)
	defer t.cleanUp()
	tr.body(t, world)
}
