package host

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Allowed lists the CPUs that the calling thread may run on, if that can be told.
func Allowed() []int {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil {
		return nil
	}
	var cpus []int
	for cpu, n := 0, set.Count(); len(cpus) < n; cpu++ {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// CurrentCPU returns the CPU that the calling thread is on, or -1.
func CurrentCPU() int {
	var cpu uint32
	if _, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&cpu)), 0, 0); errno != 0 {
		return -1
	}
	return int(cpu)
}

// MoveTo puts the calling thread on a CPU, if it is allowed there, and leaves it
// as free to move on as it was.
func MoveTo(cpu int) {
	if cpu < 0 || cpu == CurrentCPU() {
		return
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed, one unix.CPUSet
	if one.Set(cpu); unix.SchedGetaffinity(0, &allowed) == nil && allowed.IsSet(cpu) && unix.SchedSetaffinity(0, &one) == nil {
		_ = unix.SchedSetaffinity(0, &allowed) // it holds the CPU that was just accepted
	}
}
