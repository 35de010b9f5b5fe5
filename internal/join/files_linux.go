package join

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/host"
	"github.com/shmrun/shmrun/internal/job"
)

func (h handle) is(stat *unix.Stat_t) bool { return stat.Dev == h.dev && stat.Ino == h.inode }

// open returns the file that h names, which the rank's children will not
// inherit: the given descriptor if it still is that file, or else a new one.
func (t Ticket) open(h handle, inherited, flags int) (*os.File, error) {
	var stat unix.Stat_t
	if unix.Fstat(inherited, &stat) == nil && h.is(&stat) {
		unix.CloseOnExec(inherited)
		return os.NewFile(uintptr(inherited), "shmrun"), nil
	}
	// Look before opening: the number may be another process's by now, and
	// opening some files has effects.
	path := fmt.Sprintf("/proc/%d/fd/%d", t.pid, h.fd)
	err := unix.Stat(path, &stat)
	if err == nil && !h.is(&stat) {
		err = unix.ESTALE
	}
	if err != nil {
		return nil, fmt.Errorf("descriptor %d was closed on the way here, and the launcher has ended or is out of reach: %s: %w",
			inherited, path, err)
	}
	return os.OpenFile(path, flags, 0)
}

// openLifeline opens it non-blocking, so that waiting on it takes no thread.
func (t Ticket) openLifeline() (*os.File, error) {
	return t.open(t.lifeline, LifelineFD, os.O_RDONLY|unix.O_NONBLOCK)
}

// admitPeers lets the launcher's descendants copy to and from this process
// where Yama would forbid it. Without Yama the call fails and is not needed.
func (t Ticket) admitPeers() {
	if t.pidSpace == host.PIDNamespace() {
		_ = unix.Prctl(unix.PR_SET_PTRACER, uintptr(t.pid), 0, 0, 0)
	}
}

// inheritedSegment reports whether a job's segment was handed to this process.
// One that it made itself, as a launcher, is close-on-exec.
func inheritedSegment() bool {
	if flags, err := unix.FcntlInt(SegmentFD, unix.F_GETFD, 0); err != nil || flags&unix.FD_CLOEXEC != 0 {
		return false
	}
	target, _ := os.Readlink(fmt.Sprintf("/proc/self/fd/%d", SegmentFD)) // empty if it cannot be told
	return strings.HasPrefix(target, "/memfd:"+job.SegmentName+" ")
}
