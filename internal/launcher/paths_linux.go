package launcher

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/store"
)

func access(path string, mode uint32) error {
	if err := unix.Access(path, mode); err != nil {
		return &fs.PathError{Op: "write to", Path: path, Err: err}
	}
	return nil
}

// busyTimeout is how long a killed job may take to let go of its locks, and a
// pipe's reader to arrive.
const busyTimeout = 2 * time.Second

// retryWhile repeats try for as long as it fails with busy, up to busyTimeout.
func retryWhile(busy error, try func() error) error {
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if err := try(); !errors.Is(err, busy) || time.Since(began) >= busyTimeout {
			return err
		}
	}
}

// lock takes a file's lock until it is closed, or fails with store.ErrLocked if
// another job keeps it. Any other error means that there are no locks here.
func lock(file *os.File) error {
	err := retryWhile(unix.EWOULDBLOCK, func() error { return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) })
	if errors.Is(err, unix.EWOULDBLOCK) {
		return fmt.Errorf("%s: %w", file.Name(), store.ErrLocked)
	}
	return os.NewSyscallError("flock", err)
}

// isStream reports whether a file keeps nothing that writing could destroy.
func isStream(info fs.FileInfo) bool { return info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0 }

// openAppending opens a file that exists, in non-blocking mode. It does not wait
// for ever for a pipe's reader.
func openAppending(path string) (file *os.File, err error) {
	err = retryWhile(unix.ENXIO, func() (err error) {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
		return err
	})
	if info, _ := os.Stat(path); errors.Is(err, unix.ENXIO) && info != nil && info.Mode().Type() == fs.ModeNamedPipe {
		err = fmt.Errorf("%s is a pipe that nobody reads", path)
	}
	return file, err
}

// readHead returns up to n bytes from the start of a file.
func readHead(path string, n int64) (string, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0) // a pipe must not hold us up
	if err != nil {
		return "", err
	}
	defer closeAll(file)
	head, err := io.ReadAll(io.NewSectionReader(file, 0, n))
	return string(head), err
}
