package host

import (
	"os"

	"golang.org/x/sys/unix"
)

const memoryName = "the machine's memory"

// Memory returns how many bytes of memory the machine has.
func Memory() (int64, error) {
	size, err := unix.SysctlUint64("hw.memsize")
	return int64(size), os.NewSyscallError("sysctl", err)
}
