package launch

import (
	"errors"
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
// next run starts afresh. It returns what to say once the ranks' output has ended.
func (a *attempt) finishCheckpoints() (remark string) {
	c := a.job.Checkpoints()
	if a.verdict != nil || a.signal != 0 || c.Dir() == "" || c.Plan().Phase() == job.Stopped {
		return ""
	}
	dir, err := store.At(c.Dir(), store.OS{})
	if err == nil {
		err = dir.Finish()
	}
	if err != nil {
		return remarkf("cannot mark the job finished, so the next run will resume it: %v\n", err)
	}
	return ""
}
