package checkpoint

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"
)

// An arena holds the copy of a rank's state while it is written. It is kept from one
// checkpoint to the next, because faulting in fresh pages costs more than the copy. It
// lies outside the Go heap, since the collector lets garbage grow in proportion to
// what is live there.
type arena struct {
	mem     []byte
	cleanup runtime.Cleanup
}

// take returns size bytes, which are valid until the next call or free.
func (a *arena) take(size int) ([]byte, error) {
	if size > len(a.mem) {
		if err := a.grow(size); err != nil {
			return nil, fmt.Errorf("cannot get %d bytes for a copy of the state: %w", size, err)
		}
	}
	return a.mem[:size], nil
}

// prepare faults in size bytes ahead of the first take, if it can.
func (a *arena) prepare(size int) {
	if mem, _ := a.take(size); len(mem) > 0 {
		_ = unix.Madvise(mem, unix.MADV_POPULATE_WRITE) // EINVAL before Linux 5.14
	}
}

func (a *arena) grow(size int) error {
	if err := a.free(); err != nil {
		return err
	}
	// The headroom, for state that grows, costs nothing until it is used.
	mem, err := unix.Mmap(-1, 0, size+size/4, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return err
	}
	_ = unix.Madvise(mem, unix.MADV_HUGEPAGE) // only the first copy is slower without
	a.mem, a.cleanup = mem, runtime.AddCleanup(a, func(mem []byte) { _ = unix.Munmap(mem) }, mem)
	return nil
}

func (a *arena) free() error {
	mem := a.mem
	if mem == nil {
		return nil
	}
	a.cleanup.Stop()
	a.mem = nil
	return unix.Munmap(mem)
}
