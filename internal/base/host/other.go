//go:build !linux

package host

import (
	"errors"
	"os"
	"runtime"
	"runtime/metrics"
	"time"
)

// CPUs returns how many CPUs this process can keep busy.
func CPUs() int { return runtime.NumCPU() }

// Allowed returns nil, since Go alone decides where threads run.
func Allowed() []int { return nil }

// CurrentCPU returns -1, which means that it cannot be told.
func CurrentCPU() int { return -1 }

// MoveTo does nothing.
func MoveTo(int) {}

// Yield is Gosched, since there is no other process to yield to.
func Yield() { Gosched() }

// kernelClock is Now, since there is no other process to agree with.
func kernelClock() time.Duration { return Now() }

// SpareMemory returns the memory that Go does not use yet. It cannot see what other
// programs use.
func SpareMemory() Limit {
	size, err := Memory()
	if err != nil {
		return noLimit
	}
	mapped := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(mapped)
	return orIdleHeap(newLimit(memoryName, size, size-int64(mapped[0].Value.Uint64())))
}

// GoHeapSpace returns how much more Go's heap can hold. Only on WebAssembly does
// memory count before it is touched.
func GoHeapSpace() Limit {
	if runtime.GOARCH == "wasm" {
		return SpareMemory()
	}
	return noLimit
}

// What follows serves only ranks that are processes. Linux's files describe it.

const Nonblock = 0

func AddressSpace() Limit                    { return noLimit }
func FileSize() Limit                        { return noLimit }
func PIDNamespace() uint64                   { return 0 }
func AllowTracer(int)                        {}
func Memfd(string) (*os.File, error)         { return nil, errors.ErrUnsupported }
func IdentifyFD(int) (FileID, error)         { return FileID{}, errors.ErrUnsupported }
func IdentifyPath(string) (FileID, error)    { return FileID{}, errors.ErrUnsupported }
func Inheritable(int) bool                   { return false }
func CloseOnExec(int)                        {}
func LockByte(*os.File, int) error           { return errors.ErrUnsupported }
func ByteLocked(*os.File, int) (bool, error) { return false, errors.ErrUnsupported }
func PunchesHoles(*os.File, int) bool        { return false }

func ReadProcess(int, []byte, []Run) error  { return errors.ErrUnsupported }
func WriteProcess(int, []byte, []Run) error { return errors.ErrUnsupported }

// HugePageSize returns zero, which means that there are none.
func HugePageSize() uint64 { return 0 }

// Collapse does nothing.
func Collapse(uint64) bool { return false }
