package shm

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"golang.org/x/sys/unix"
)

// A Segment is a mapping of shared memory. Its methods, Close aside, are safe
// from any goroutine.
type Segment struct {
	file *os.File
	mem  mmap.MMap
}

// Create makes and maps a segment of size zeroed bytes. The name is only a
// label for /proc.
func Create(name string, size int) (*Segment, error) {
	if size <= 0 {
		return nil, fmt.Errorf("shm: creating a segment of %d bytes: the size must be positive", size)
	}
	// Under vm.memfd_noexec a kernel may insist on MFD_NOEXEC_SEAL, which those
	// before Linux 6.3 do not know.
	const flags = unix.MFD_CLOEXEC | unix.MFD_ALLOW_SEALING
	fd, err := unix.MemfdCreate(name, flags|unix.MFD_NOEXEC_SEAL)
	if err != nil {
		fd, err = unix.MemfdCreate(name, flags)
	}
	if err != nil {
		return nil, fmt.Errorf("shm: creating a segment named %q: %w", name, explain("memfd_create", err))
	}
	file := os.NewFile(uintptr(fd), "memfd:"+name)
	s, err := prepare(file, size)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

// prepare makes a new memfd private, sizes and seals it, and maps it.
func prepare(file *os.File, size int) (*Segment, error) {
	if err := file.Chmod(0o600); err != nil {
		return nil, fmt.Errorf("shm: making a segment private: %w", explain("fchmod", errors.Unwrap(err)))
	}
	if err := file.Truncate(int64(size)); err != nil {
		return nil, fmt.Errorf("shm: sizing a segment to %d bytes: %w", size, explain("ftruncate", errors.Unwrap(err)))
	}
	if _, err := unix.FcntlInt(file.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_SEAL); err != nil {
		return nil, fmt.Errorf("shm: sealing a segment: %w", explain("fcntl", err))
	}
	return Attach(file)
}

// Attach maps the segment that another process created. If it succeeds, the
// segment owns the file.
func Attach(file *os.File) (*Segment, error) {
	switch seals, err := unix.FcntlInt(file.Fd(), unix.F_GET_SEALS, 0); {
	case err != nil && !errors.Is(err, unix.EINVAL): // which is a file that cannot have seals
		return nil, fmt.Errorf("shm: reading the seals of %s: %w", file.Name(), explain("fcntl", err))
	case err != nil || seals&unix.F_SEAL_SHRINK == 0:
		return nil, fmt.Errorf("shm: %s is not a segment", file.Name())
	}
	info, err := file.Stat()
	if err != nil {
		return nil, fmt.Errorf("shm: attaching a segment: %w", err)
	}
	if size := info.Size(); int64(int(size)) != size {
		return nil, fmt.Errorf("shm: a segment of %d bytes does not fit a 32-bit address space", size)
	}
	mem, err := mmap.MapRegion(file, int(info.Size()), mmap.RDWR, 0, 0)
	if err != nil {
		return nil, fmt.Errorf("shm: mapping a segment of %d bytes: %w", info.Size(), explain("mmap", err))
	}
	// A core dump would touch every page of the sparse file. This is only
	// advice, so a failure does not matter.
	_ = unix.Madvise(mem, unix.MADV_DONTDUMP)
	return &Segment{file: file, mem: mem}, nil
}

// Bytes returns the segment's memory, which is page-aligned and valid until
// Close.
func (s *Segment) Bytes() []byte { return s.mem }

// File returns the segment's file, for a child process to inherit through
// [os/exec.Cmd.ExtraFiles]. The segment still owns it.
func (s *Segment) File() *os.File { return s.file }

// Commit backs n bytes from off with memory now, so that a shortage is an
// error here rather than a signal at first touch. That does not cover a cgroup's
// limit, which Linux enforces by killing. Where fallocate is unavailable, Commit
// touches the pages.
func (s *Segment) Commit(off, n int) error {
	if err := s.check(off, n); err != nil {
		return err
	}
	// In steps, because a signal undoes the whole of a call that it interrupts.
	const step = 4 << 20
	for end := off + n; off < end; off += step {
		switch err := s.fallocate(0, off, min(step, end-off)); {
		case errors.Is(err, unix.ENOMEM), errors.Is(err, unix.ENOSPC):
			return fmt.Errorf("shm: committing %d bytes at offset %d: the kernel has no memory for them: %w", end-off, off, err)
		case err != nil:
			s.touch(off, min(step, end-off))
		}
	}
	return nil
}

// touch faults in the pages of n bytes from off, and changes nothing in them.
func (s *Segment) touch(off, n int) {
	page := os.Getpagesize()
	for at := off &^ (page - 1); at < off+n; at += page {
		(*atomic.Uint32)(unsafe.Pointer(&s.mem[at])).Add(0)
	}
}

// Discard returns the memory behind n bytes from off to the system. They read
// as zeros afterwards, in every process. Where the system cannot take memory back,
// as under gVisor, they are only zeroed.
func (s *Segment) Discard(off, n int) error {
	if err := s.check(off, n); err != nil {
		return err
	}
	if s.fallocate(unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, off, n) != nil {
		clear(s.mem[off:][:n])
	}
	return nil
}

func (s *Segment) check(off, n int) error {
	if s.mem == nil {
		return fmt.Errorf("shm: %s: %w", s.file.Name(), os.ErrClosed)
	}
	if off < 0 || n < 0 || n > len(s.mem)-off {
		return fmt.Errorf("shm: %d bytes at offset %d do not fit a segment of %d", n, off, len(s.mem))
	}
	return nil
}

// fallocate gives up after a few interruptions, because signals that come faster
// than the call can finish would restart it for ever.
func (s *Segment) fallocate(mode uint32, off, n int) (err error) {
	for range 8 {
		if err = unix.Fallocate(int(s.file.Fd()), mode, int64(off), int64(n)); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	return err
}

// Close unmaps the segment and closes its file, in this process alone. It wakes
// nobody: every goroutine must have stopped using the memory, [Sleep] included.
func (s *Segment) Close() error {
	return errors.Join(s.mem.Unmap(), s.file.Close())
}
