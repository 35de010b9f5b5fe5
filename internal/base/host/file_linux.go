package host

import (
	"os"

	"golang.org/x/sys/unix"
)

// Nonblock is the flag that makes os.OpenFile open a pipe in non-blocking mode.
const Nonblock = unix.O_NONBLOCK

// Memfd makes an empty anonymous file. The name is only a label for /proc.
func Memfd(name string) (*os.File, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	return os.NewFile(uintptr(fd), name), nil
}

// IdentifyFD returns the identity of the file that a descriptor refers to.
func IdentifyFD(fd int) (FileID, error) {
	var stat unix.Stat_t
	err := unix.Fstat(fd, &stat)
	return FileID{stat.Dev, stat.Ino}, os.NewSyscallError("fstat", err)
}

// IdentifyPath returns the identity of the file at a path, without opening it.
func IdentifyPath(path string) (FileID, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return FileID{stat.Dev, stat.Ino}, err
}

// Inheritable reports whether a descriptor is open and stays so across exec. Go
// opens none like that, so it is one that this process inherited.
func Inheritable(fd int) bool {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	return err == nil && flags&unix.FD_CLOEXEC == 0
}

// CloseOnExec keeps this process's children from inheriting a descriptor.
func CloseOnExec(fd int) { unix.CloseOnExec(fd) }

// LockByte takes a shared lock on one byte of a file. The kernel drops the lock when
// the last thread of this process has exited.
func LockByte(file *os.File, off int) error {
	return unix.FcntlFlock(file.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_RDLCK, Start: int64(off), Len: 1})
}

// ByteLocked reports whether another process holds a lock on one byte of a file.
func ByteLocked(file *os.File, off int) (bool, error) {
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: int64(off), Len: 1}
	err := unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock)
	return lock.Type != unix.F_UNLCK, err
}

// PunchesHoles reports whether the system takes back memory from a file of the
// given size, as gVisor does not. It changes nothing in the file.
func PunchesHoles(file *os.File, size int) bool {
	return unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, int64(size), 1) == nil
}
