//go:build !linux

package shm

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"
)

var errNeedsLinux = fmt.Errorf("shm: memory that processes share needs Linux: %w", errors.ErrUnsupported)

// A Segment is a mapping of shared memory. This system has none.
type Segment struct{}

// Create fails with [errors.ErrUnsupported].
func Create(name string, size int) (*Segment, error) { return nil, errNeedsLinux }

// Attach fails with [errors.ErrUnsupported].
func Attach(file *os.File) (*Segment, error) { return nil, errNeedsLinux }

// Bytes returns nil.
func (*Segment) Bytes() []byte { return nil }

// File returns nil.
func (*Segment) File() *os.File { return nil }

// Commit fails with [errors.ErrUnsupported].
func (*Segment) Commit(off, n int) error { return errNeedsLinux }

// Discard fails with [errors.ErrUnsupported].
func (*Segment) Discard(off, n int) error { return errNeedsLinux }

// Close fails with [errors.ErrUnsupported].
func (*Segment) Close() error { return errNeedsLinux }

// A Process is a process ID.
type Process int

// Read fails with [errors.ErrUnsupported].
func (Process) Read(dst []byte, address uintptr) error { return errNeedsLinux }

// Write fails with [errors.ErrUnsupported].
func (Process) Write(src []byte, address uintptr) error { return errNeedsLinux }

// Sleep returns after a millisecond if word holds seen, as it does on Linux where
// futexes are denied. Callers look at the word again.
func Sleep(word *atomic.Uint32, seen uint32, timeout time.Duration) {
	if word.Load() == seen {
		time.Sleep(time.Millisecond)
	}
}

// Wake does nothing, since [Sleep] ends by itself.
func Wake(word *atomic.Uint32) {}
