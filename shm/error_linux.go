package shm

import (
	"errors"
	"fmt"
	"math"

	"golang.org/x/sys/unix"
)

// explain names a system call that failed, and the policy or limit behind it.
func explain(call string, err error) error {
	var why string
	switch {
	case errors.Is(err, unix.EPERM), errors.Is(err, unix.ENOSYS):
		why = " (a sandbox or security policy denies it)"
	case errors.Is(err, unix.EMFILE):
		why = describeLimit(unix.RLIMIT_NOFILE, " (ulimit -n allows %d)")
	case errors.Is(err, unix.EFBIG):
		why = describeLimit(unix.RLIMIT_FSIZE, " (ulimit -f allows %d bytes)")
	case errors.Is(err, unix.ENOMEM) && call == "mmap":
		why = describeLimit(unix.RLIMIT_AS, " (ulimit -v allows %d bytes for the whole process)")
	}
	return fmt.Errorf("%s: %w%s", call, err, why)
}

// describeLimit formats a resource's limit, if it has one.
func describeLimit(resource int, format string) string {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil || limit.Cur > math.MaxInt64 {
		return ""
	}
	return fmt.Sprintf(format, limit.Cur)
}
