package launcher

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// A lifeline is a pipe that nothing is written to. The ranks hold its reading
// ends, and end when the writing end closes.
//
// Before Linux 5.6, and under gVisor, closing any end of a pipe sends the signal of
// every end that has one (see tie). Under gVisor that includes the end being closed, so
// a pipe for each rank would not be enough. We therefore keep every end open until the
// attempt is over, and a rank's close only ever drops a duplicate.
type lifeline struct {
	r, w     *os.File
	branches []*os.File
}

// branch opens a new reading end. Unlike a duplicate, it can signal a process group of
// its own.
func (l *lifeline) branch() (*os.File, error) {
	// Not os.Open, whose file would turn blocking when it is inherited.
	path := fmt.Sprintf("/proc/self/fd/%d", l.r.Fd())
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	branch := os.NewFile(uintptr(fd), "lifeline")
	l.branches = append(l.branches, branch)
	return branch, nil
}

func (l *lifeline) close() {
	closeAll(l.w, l.r)
	closeAll(l.branches...)
}

// tie has the kernel kill a process group when a branch reaches end-of-file,
// by making KILL the signal that announces input on it.
func tie(branch *os.File, group int) error {
	for _, step := range [][2]int{{unix.F_SETOWN, -group}, {unix.F_SETSIG, int(unix.SIGKILL)}, {unix.F_SETFL, unix.O_ASYNC | unix.O_NONBLOCK}} {
		if _, err := unix.FcntlInt(branch.Fd(), step[0], step[1]); err != nil {
			return fmt.Errorf("arranging that it ends with the launcher: fcntl: %w", err)
		}
	}
	return nil
}
