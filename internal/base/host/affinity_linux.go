package host

import (
	"errors"
	"fmt"
	"math/bits"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// maskWords is the length of a CPU mask. The kernel refuses a mask that is shorter
// than its count of possible CPUs, which can be 8,192; unix.CPUSet holds 1,024.
// The length is a constant so that masks stay on the stack.
const maskWords = 32768 / bits.UintSize

// Allowed lists the CPUs that the calling thread may run on.
func Allowed() []int {
	cpus, _ := Affinity() // nil if that cannot be told
	return cpus
}

// Affinity is Allowed with the reason why the kernel would not say.
func Affinity() ([]int, error) {
	set := make(unix.CPUSetDynamic, maskWords)
	if err := unix.SchedGetaffinityDynamic(0, set); err != nil {
		return nil, os.NewSyscallError("sched_getaffinity", err)
	}
	var cpus []int
	for cpu, n := 0, set.Count(); len(cpus) < n; cpu++ {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus, nil
}

// Confined calls f on a thread that may run only on the given CPUs. A process
// that f starts is confined to them from its first instruction.
func Confined(cpus []int, f func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before, during := make(unix.CPUSetDynamic, maskWords), make(unix.CPUSetDynamic, maskWords)
	for _, cpu := range cpus {
		during.Set(cpu)
	}
	if err := unix.SchedGetaffinityDynamic(0, before); err != nil {
		return os.NewSyscallError("sched_getaffinity", err)
	}
	if err := unix.SchedSetaffinityDynamic(0, during); err != nil {
		return fmt.Errorf("binding to CPUs %v: sched_setaffinity: %w", cpus, err)
	}
	return errors.Join(f(), os.NewSyscallError("sched_setaffinity", unix.SchedSetaffinityDynamic(0, before)))
}

// MoveTo puts the calling thread on a CPU, if it is allowed there, and then restores
// its affinity, so the kernel may move it again.
func MoveTo(cpu int) {
	if cpu >= 0 && cpu != CurrentCPU() {
		migrate(cpu)
	}
}

// migrate is separate from MoveTo so that only a move needs stack for the masks.
func migrate(cpu int) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	allowed, one := make(unix.CPUSetDynamic, maskWords), make(unix.CPUSetDynamic, maskWords)
	one.Set(cpu)
	if unix.SchedGetaffinityDynamic(0, allowed) == nil && allowed.IsSet(cpu) && unix.SchedSetaffinityDynamic(0, one) == nil {
		_ = unix.SchedSetaffinityDynamic(0, allowed) // cannot fail, since it includes the CPU that was just accepted
	}
}
