package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/shmrun/shmrun/internal/job"
)

// A Listing describes a running job.
type Listing struct {
	PID       int // the launcher's
	Ranks     int
	Started   time.Time
	Command   string
	SegmentFD int // in the launcher
}

func (l Listing) segmentPath() string { return fmt.Sprintf("/proc/%d/fd/%d", l.PID, l.SegmentFD) }

// Find returns this user's job whose launcher has the given process ID, or the
// only job if that is zero.
func Find(pid int) (Listing, error) {
	jobs, err := Jobs()
	if err != nil {
		return Listing{}, err
	}
	jobs = slices.DeleteFunc(jobs, func(l Listing) bool { return l.PID != cmp.Or(pid, l.PID) })
	switch {
	case len(jobs) == 0 && pid != 0:
		return Listing{}, fmt.Errorf("process %d is not the launcher of a job of yours; see shmrun ps", pid)
	case len(jobs) == 0:
		return Listing{}, errors.New("you have no job running")
	case len(jobs) > 1 && pid == 0:
		return Listing{}, fmt.Errorf("you have %d jobs running; give the PID of one from shmrun ps", len(jobs))
	}
	return jobs[0], nil
}

// Attach opens the job for an observer, who must close it.
func (l Listing) Attach() (j *job.Job, err error) {
	file, err := os.OpenFile(l.segmentPath(), os.O_RDWR, 0)
	if err == nil {
		j, err = job.Attach(file)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open job %d: %w", l.PID, err)
	}
	return j, nil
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
	for request := c.Ask(stop); ; time.Sleep(10 * time.Millisecond) {
		over := j.Failed() || !l.holds(j)
		switch generation, answered := c.Answer(request); {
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
	its, err := os.Stat(l.segmentPath())
	return err == nil && os.SameFile(ours, its)
}

var errNoCheckpoints = errors.New("the job has no checkpoint directory; start it with --ckpt-dir")

func mayCheckpoint(j *job.Job) bool {
	return j.Config.CheckpointDir != "" || j.Checkpoints().Dir() != ""
}
