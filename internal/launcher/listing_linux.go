package launcher

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/job"
)

// listingName labels the memfd in which a launcher keeps a Listing. Observers
// find it through /proc, so there is no file to go stale, and the kernel keeps
// other users out.
const listingName = "shmrun-listing"

// A Listing describes a running job.
type Listing struct {
	PID       int // the launcher's
	Ranks     int
	Started   time.Time
	Command   string
	SegmentFD int // in the launcher
}

func (l Listing) segmentPath() string { return fmt.Sprintf("/proc/%d/fd/%d", l.PID, l.SegmentFD) }

// list returns the file that holds the attempt's Listing.
func (a *attempt) list() (*os.File, error) {
	fd, err := unix.MemfdCreate(listingName, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	var commands []string
	for _, program := range a.Programs {
		commands = append(commands, strings.Join(program.Args, " "))
	}
	file := os.NewFile(uintptr(fd), listingName)
	return file, json.NewEncoder(file).Encode(Listing{
		PID: os.Getpid(), Ranks: a.config.Ranks, Started: a.started,
		Command: strings.Join(commands, " : "), SegmentFD: int(a.job.File().Fd()),
	})
}

// Jobs lists this user's running jobs, oldest first.
func Jobs() ([]Listing, error) {
	entries, err := os.ReadDir("/proc")
	if _, own := host.StatOf("self"); err != nil || own != nil {
		return nil, fmt.Errorf("shmrun needs /proc to be mounted: %w", cmp.Or(err, own))
	}
	var jobs []Listing
	for _, entry := range entries {
		var stat unix.Stat_t
		if pid, err := strconv.Atoi(entry.Name()); err == nil && unix.Stat("/proc/"+entry.Name(), &stat) == nil && int(stat.Uid) == os.Geteuid() {
			jobs = append(jobs, listings(pid)...)
		}
	}
	slices.SortFunc(jobs, func(a, b Listing) int { return a.Started.Compare(b.Started) })
	return jobs, nil
}

// listings returns the jobs that a process has launched. Errors mean that the
// process or the job has just ended, or has not quite begun.
func listings(pid int) (jobs []Listing) {
	targets, _ := host.Descriptors(strconv.Itoa(pid))
	for fd, target := range targets {
		if target != host.MemfdPath(listingName) {
			continue
		}
		var l Listing
		// A launcher's child also holds the listing, until it executes.
		if text, err := os.ReadFile(fmt.Sprintf("/proc/%d/fd/%d", pid, fd)); err == nil && json.Unmarshal(text, &l) == nil && l.PID == pid {
			jobs = append(jobs, l)
		}
	}
	return jobs
}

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
func (l Listing) Attach() (*job.Job, error) {
	file, err := os.OpenFile(l.segmentPath(), os.O_RDWR, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot open job %d: %w", l.PID, err)
	}
	j, err := job.Attach(file)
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
	its, err := os.Stat(l.segmentPath())
	return err == nil && os.SameFile(ours, its)
}
