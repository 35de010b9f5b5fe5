package launch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// A process is one that we can wait for without a thread, and signal without
// fear that its number has been reused.
type process struct {
	pid   int
	pidfd *os.File
}

func newProcess(pid, pidfd int) *process {
	_ = unix.SetNonblock(pidfd, true) // cannot fail on an open descriptor
	return &process{pid, os.NewFile(uintptr(pidfd), "pidfd")}
}

// spawn starts a command as the leader of a new process group. A nil file
// leaves that descriptor closed.
func spawn(c *command, env []string, dir string, files []*os.File) (*process, error) {
	fds := make([]uintptr, len(files))
	for i, file := range files {
		fds[i] = file.Fd()
	}
	pid, err := syscall.ForkExec(c.path, c.args, &syscall.ProcAttr{Dir: dir, Env: env, Files: fds, Sys: &syscall.SysProcAttr{
		Setpgid: true, Pdeathsig: unix.SIGKILL,
		// Outside the foreground group, a process may read a terminal only if
		// it is not its controlling one.
		Noctty: isOurTerminal(files[0]),
	}})
	if err != nil {
		return nil, err
	}
	// The child is unreaped, so the number is still its own. Asking clone for
	// the pidfd would save a call, but qemu-user before 8.0 refuses that.
	pidfd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		p := &process{pid: pid}
		p.signalGroup(unix.SIGKILL)
		p.reap()
		if errors.Is(err, unix.ENOSYS) {
			err = errors.New("this kernel has no pidfd; shmrun needs Linux 5.4 or later")
		}
		return nil, err
	}
	return newProcess(pid, pidfd), nil
}

// errStranger says that a process is alive but is no rank of the job.
var errStranger = errors.New("the process has not mapped the segment")

// adopt opens a process that is not our child, if it has mapped the segment.
// It fails with ESRCH if the process has ended.
func adopt(pid int, segment *os.File) (*process, error) {
	pidfd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return nil, err
	}
	p := newProcess(pid, pidfd)
	var stat unix.Stat_t
	maps, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	switch err = cmp.Or(err, unix.Fstat(int(segment.Fd()), &stat)); {
	case p.ended():
		err = unix.ESRCH
	case err != nil:
	case pid == os.Getpid() || !bytes.Contains(maps, fmt.Appendf(nil, " %02x:%02x %d ", unix.Major(stat.Dev), unix.Minor(stat.Dev), stat.Ino)):
		err = errStranger
	default:
		return p, nil
	}
	closeAll(p.pidfd)
	return nil, err
}

func readable(fd int) bool {
	for {
		if n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0); !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}

func (p *process) ended() (ended bool) {
	onDescriptor(p.pidfd, func(fd int) error {
		ended = readable(fd)
		return nil
	})
	return ended
}

// await blocks until the process has ended, or until its pidfd is closed.
func (p *process) await() {
	if conn, err := p.pidfd.SyscallConn(); err == nil {
		_ = conn.Read(func(fd uintptr) bool { return readable(int(fd)) }) // fails only once closed
	}
}

// signal reports whether there was a process to get the signal.
func (p *process) signal(sig syscall.Signal) bool {
	return onDescriptor(p.pidfd, func(fd int) error { return unix.PidfdSendSignal(fd, sig, nil, 0) })
}

func (p *process) inGroup(group int) bool {
	own, err := unix.Getpgid(p.pid)
	return err == nil && own == group
}

// signalGroup signals the group that an unreaped child leads.
func (p *process) signalGroup(sig syscall.Signal) {
	if unix.Kill(-p.pid, sig) != nil {
		p.signal(sig) // it has moved to another group
	}
}

// An exit is how a child ended: with a code, or else by a signal.
type exit struct {
	code   int
	signal syscall.Signal
}

// exit waits for a child to end, and leaves it unreaped.
func (p *process) exit() exit {
	var info unix.Siginfo
	err := error(unix.EINTR)
	for errors.Is(err, unix.EINTR) {
		err = unix.Waitid(unix.P_PID, p.pid, &info, unix.WEXITED|unix.WNOWAIT, nil)
	}
	const cldExited = 1
	switch {
	case err != nil: // someone else in this process reaped it
		return exit{code: ExitFailure}
	case info.Code == cldExited:
		return exit{code: childStatus(&info)}
	}
	return exit{signal: syscall.Signal(childStatus(&info))}
}

func (p *process) reap() {
	for {
		if _, err := unix.Wait4(p.pid, nil, 0, nil); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}
