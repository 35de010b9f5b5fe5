package launch

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/store"
)

// A reprieve is a TERM that is held back while the ranks checkpoint and stop.
type reprieve struct {
	ticket uint64    // zero until there has been one
	until  time.Time // put off for as long as a checkpoint is being written
}

// requestCheckpoint acts on SIGUSR1.
func (a *attempt) requestCheckpoint() {
	if mayCheckpoint(a.job) {
		a.job.Checkpoints().Ask(false)
		return
	}
	a.streams.remark("ignoring SIGUSR1: %v\n", errNoCheckpoints)
}

var errNoCheckpoints = errors.New("the job has no checkpoint directory; start it with --ckpt-dir")

func mayCheckpoint(j *job.Job) bool {
	return j.Config.CheckpointDir != "" || j.Checkpoints().Dir() != ""
}

// holdTerm turns a TERM into a request to checkpoint and stop, if the ranks have
// come far enough to take one. Further TERMs change nothing, since some
// supervisors send one to the process and one to its group.
func (a *attempt) holdTerm() (held bool) {
	c := a.job.Checkpoints()
	if a.signal != 0 || a.verdict != nil || c.Dir() == "" {
		return false
	}
	if a.reprieve.ticket == 0 {
		a.reprieve = reprieve{c.Ask(true), time.Now().Add(a.Grace)}
		a.cutShort = true
	}
	return true
}

// reviewTerm passes on a held TERM, once the checkpoint has failed or the ranks have
// had their grace to begin it, or to exit after it.
func (a *attempt) reviewTerm() {
	if a.reprieve.ticket == 0 || a.signal != 0 || a.verdict != nil {
		return
	}
	c := a.job.Checkpoints()
	phase := c.Plan().Phase()
	switch generation, answered := c.Answer(a.reprieve.ticket); {
	case phase == job.Cutting || phase == job.Writing:
		a.reprieve.until = time.Now().Add(max(a.Grace, time.Second))
		return
	case answered && generation == 0:
		a.streams.remark("the checkpoint failed; passing on SIGTERM\n")
	case time.Now().Before(a.reprieve.until):
		return
	case !answered:
		a.streams.remark("the ranks did not reach a checkpoint within the grace of %v; passing on SIGTERM\n", a.Grace)
	}
	a.passOn(unix.SIGTERM)
}

// finishCheckpoints marks the directory of a job that has succeeded, so that the
// next run starts afresh.
func (a *attempt) finishCheckpoints() {
	c := a.job.Checkpoints()
	if a.verdict != nil || a.signal != 0 || c.Dir() == "" || c.Plan().Phase() == job.Stopped {
		return
	}
	dir, err := store.At(c.Dir(), store.OS{})
	if err == nil {
		err = dir.Finish()
	}
	if err != nil {
		a.streams.remark("cannot mark the job finished, so the next run will resume it: %v\n", err)
	}
}

// Checkpoint asks a job for a checkpoint, and perhaps to stop after it. It returns
// the checkpoint's number once that is durable.
func (l Listing) Checkpoint(stop bool) (generation uint64, err error) {
	j, err := l.Attach()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, j.Close()) }()
	if !mayCheckpoint(j) {
		return 0, errNoCheckpoints
	}
	c := j.Checkpoints()
	for ticket := c.Ask(stop); ; time.Sleep(10 * time.Millisecond) {
		over := j.Failed() || !l.holds(j)
		switch generation, answered := c.Answer(ticket); {
		case generation != 0:
			return generation, nil
		case answered:
			return 0, fmt.Errorf("the checkpoint failed and job %d goes on; its standard error says why", l.PID)
		case over:
			return 0, fmt.Errorf("job %d ended or restarted before it took a checkpoint", l.PID)
		}
	}
}

// holds reports whether the launcher still has the segment that we attached.
func (l Listing) holds(j *job.Job) bool {
	ours, err := j.File().Stat()
	if err != nil {
		return false
	}
	its, err := os.Stat(fmt.Sprintf("/proc/%d/fd/%d", l.PID, l.SegmentFD))
	return err == nil && os.SameFile(ours, its)
}
