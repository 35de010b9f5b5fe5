package launcher

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/host"
)

// listingName labels the memfd in which a launcher keeps a Listing. Observers
// find it through /proc, so there is no file to go stale, and the kernel keeps
// other users out.
const listingName = "shmrun-listing"

// list returns the file that holds the attempt's Listing.
func (a *attempt) list() (*os.File, error) {
	file, err := host.Memfd(listingName)
	if err != nil {
		return nil, err
	}
	var commands []string
	for _, program := range a.Programs {
		commands = append(commands, strings.Join(program.Args, " "))
	}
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
