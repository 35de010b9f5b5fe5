package join

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/job"
)

// markName labels the memfd that Mark makes.
const markName = "shmrun-launcher"

// Mark declares, until the file is closed, that every child of this process is one of
// several ranks. A rank finds the mark through /proc, so no wrapper can hide it by
// clearing the environment or closing descriptors.
func Mark() (*os.File, error) { return host.Memfd(markName) }

// inheritedSegment reports whether a job's segment was handed to this process.
// One that it made itself, as a launcher, is close-on-exec.
func inheritedSegment() bool {
	targets, _ := host.Descriptors("self") // none if that cannot be told
	for fd, target := range targets {
		if target == host.MemfdPath(job.SegmentName) && host.Inheritable(fd) {
			return true
		}
	}
	return false
}

// launcherAbove reports whether only wrappers stand between this process and a
// launcher of several ranks. The nearest ancestor that has mapped a segment
// decides: it is either a launcher, or a rank whose child we are.
func launcherAbove() bool {
	stat, err := host.StatOf("self")
	for err == nil && stat.Parent != 0 {
		pid := strconv.Itoa(stat.Parent)
		stat, err = host.StatOf(pid)
		switch mapped, hidden := os.ReadFile("/proc/" + pid + "/maps"); {
		case hidden != nil && stat.Name == "shmrun": // of another user's process, as above sudo, we can read only the name
			return true
		case bytes.Contains(mapped, []byte(host.MemfdPath(job.SegmentName))):
			targets, _ := host.Descriptors(pid) // none if it has just ended
			return slices.Contains(slices.Collect(maps.Values(targets)), host.MemfdPath(markName))
		}
	}
	return false
}
