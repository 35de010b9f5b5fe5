package launch

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// reserveDescriptors refuses a job that would run out of descriptors half
// started. Go has already raised our limit as far as it goes, and gives the
// ranks the original.
func reserveDescriptors(ranks int) error {
	const perRank, spare = 3, 32
	need := perRank*ranks + spare
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit); err != nil {
		return os.NewSyscallError("getrlimit", err)
	}
	if limit.Cur < uint64(need) {
		return fmt.Errorf("%d ranks need %d file descriptors, but the limit is %d; raise it with ulimit -n", ranks, need, limit.Cur)
	}
	// Each doubling of a threaded process's table waits milliseconds for RCU,
	// so grow it in one step. That is only for speed.
	if fd, err := unix.FcntlInt(0, unix.F_DUPFD_CLOEXEC, need-1); err == nil {
		return unix.Close(fd)
	}
	return nil
}

// onDescriptor reports whether try succeeds on a file. It does not on one that
// is nil or closed.
func onDescriptor(file *os.File, try func(fd int) error) (ok bool) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { ok = try(int(fd)) == nil })
	}
	return ok
}

// closeAll closes files that hold nothing unwritten, so that no error matters.
// A nil file is allowed.
func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
