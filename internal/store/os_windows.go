//go:build !linux

package store

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

const (
	openNoFollow = windows.O_FILE_FLAG_OPEN_REPARSE_POINT
	openNoWait   = 0 // no FIFO can lie in a directory

	// Flushing a directory takes a handle that may write to it, which makes another rank's
	// changes there fail meanwhile. NTFS journals those changes in order.
	syncsDirs = false

	// errNoSuchOperation is what a file system says of a lock or sync that it lacks.
	errNoSuchOperation = windows.ERROR_INVALID_FUNCTION
)

// lockFile takes an exclusive lock on f, or returns ErrLocked rather than wait. It
// locks the first byte, which need not exist.
func lockFile(f *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(f.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return ErrLocked
	}
	return os.NewSyscallError("LockFileEx", err)
}

func unlockFile(f *os.File) error {
	return os.NewSyscallError("UnlockFileEx", windows.UnlockFileEx(windows.Handle(f.Fd()), 0, 1, 0, new(windows.Overlapped)))
}
