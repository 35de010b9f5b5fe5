package shm

import (
	"errors"
	"fmt"
	"os"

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
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, fmt.Errorf("shm: creating a segment named %q: %w", name, err)
	}
	file := os.NewFile(uintptr(fd), "memfd:"+name)
	s, err := shape(file, size)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

func shape(file *os.File, size int) (*Segment, error) {
	if err := file.Chmod(0o600); err != nil {
		return nil, fmt.Errorf("shm: making a segment private: %w", err)
	}
	if err := file.Truncate(int64(size)); err != nil {
		return nil, fmt.Errorf("shm: sizing a segment to %d bytes: %w", size, err)
	}
	if _, err := unix.FcntlInt(file.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_SEAL); err != nil {
		return nil, fmt.Errorf("shm: sealing a segment: %w", err)
	}
	return Attach(file)
}

// Attach maps the segment that another process created. If it succeeds, the
// segment owns the file.
func Attach(file *os.File) (*Segment, error) {
	if seals, err := unix.FcntlInt(file.Fd(), unix.F_GET_SEALS, 0); err != nil || seals&unix.F_SEAL_SHRINK == 0 {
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
		return nil, fmt.Errorf("shm: mapping a segment of %d bytes: %w", info.Size(), err)
	}
	// A core dump would touch every page of the sparse file. The advice is
	// only that, so its failure is not ours.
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
// error here rather than a signal at first touch.
func (s *Segment) Commit(off, n int) error {
	if err := s.check(off, n); err != nil {
		return err
	}
	// In steps, because a signal undoes the whole of a call that it interrupts.
	const step = 4 << 20
	for end := off + n; off < end; off += step {
		if err := s.fallocate(0, off, min(step, end-off)); err != nil {
			return fmt.Errorf("shm: committing %d bytes at offset %d: %w", end-off, off, err)
		}
	}
	return nil
}

// Discard returns the memory behind n bytes from off to the system. They read
// as zeros afterwards, in every process.
func (s *Segment) Discard(off, n int) error {
	if err := s.check(off, n); err != nil {
		return err
	}
	if err := s.fallocate(unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, off, n); err != nil {
		return fmt.Errorf("shm: discarding %d bytes at offset %d: %w", n, off, err)
	}
	return nil
}

func (s *Segment) check(off, n int) error {
	if off < 0 || n < 0 || n > len(s.mem)-off {
		return fmt.Errorf("shm: %d bytes at offset %d do not fit a segment of %d", n, off, len(s.mem))
	}
	return nil
}

func (s *Segment) fallocate(mode uint32, off, n int) error {
	for n > 0 {
		if err := unix.Fallocate(int(s.file.Fd()), mode, int64(off), int64(n)); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
	return nil
}

// Close unmaps the segment and closes its file, in this process alone. It wakes
// nobody: every goroutine must have stopped using the memory, [Sleep] included.
func (s *Segment) Close() error {
	return errors.Join(s.mem.Unmap(), s.file.Close())
}
