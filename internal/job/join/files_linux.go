package join

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/host"
)

func (h *handle) identify(file *os.File) error {
	var stat unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &stat)
	h.dev, h.inode = stat.Dev, stat.Ino
	return os.NewSyscallError("fstat", err)
}

func (h handle) is(stat *unix.Stat_t) bool { return stat.Dev == h.dev && stat.Ino == h.inode }

// held reports whether this process has the file under that number.
func (h handle) held() bool {
	var stat unix.Stat_t
	return unix.Fstat(h.fd, &stat) == nil && h.is(&stat)
}

// Inherited reports whether a descriptor is one that a launcher handed to this
// process. A launcher inside another's job keeps those from its own ranks.
func Inherited(fd int) bool {
	t, err := parseTicket(os.Getenv(EnvJob))
	segment, lifeline := t.segment.inherited, t.lifeline.inherited
	return err == nil && (fd == segment.fd && segment.held() || fd == lifeline.fd && lifeline.held())
}

// open returns the inherited descriptor if it still is the launcher's file, or
// else opens the spare. The rank's children will inherit neither.
func (t Ticket) open(h handles, flags int) (*os.File, error) {
	if h.inherited.held() {
		unix.CloseOnExec(h.inherited.fd)
		return os.NewFile(uintptr(h.inherited.fd), "shmrun"), nil
	}
	// Look before opening: the number may be another process's by now, and
	// opening some files has effects.
	var stat unix.Stat_t
	path := fmt.Sprintf("/proc/%d/fd/%d", t.pid, h.spare.fd)
	err := unix.Stat(path, &stat)
	if err == nil && !h.spare.is(&stat) {
		err = unix.ESTALE
	}
	if err != nil {
		return nil, fmt.Errorf("descriptor %d was closed on the way here, and the launcher has ended or is out of reach: %s: %w",
			h.inherited.fd, path, err)
	}
	return os.OpenFile(path, flags, 0)
}

// openLifeline opens it non-blocking, so that waiting on it takes no thread.
func (t Ticket) openLifeline() (*os.File, error) {
	return t.open(t.lifeline, os.O_RDONLY|unix.O_NONBLOCK)
}

// admitPeers lets the launcher's descendants copy to and from this process
// where Yama would forbid it. Without Yama the call fails and is not needed.
func (t Ticket) admitPeers() {
	if t.pidSpace == host.PIDNamespace() {
		_ = unix.Prctl(unix.PR_SET_PTRACER, uintptr(t.pid), 0, 0, 0)
	}
}
