package launch

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// reserveDescriptors refuses a job that would run out of descriptors half
// started. Go has already raised our limit as far as it goes, and gives the
// ranks the original.
func reserveDescriptors(ranks int) error {
	const perRank, spare = 3, 32
	need := perRank*ranks + spare
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit); err != nil {
		return os.NewSyscallError("getrlimit", err)
	}
	if limit.Cur < uint64(need) {
		return fmt.Errorf("%d ranks need %d file descriptors, but the limit is %d; raise it with ulimit -n", ranks, need, limit.Cur)
	}
	// Each doubling of a threaded process's table waits milliseconds for RCU,
	// so grow it in one step. That is only for speed.
	if fd, err := unix.FcntlInt(0, unix.F_DUPFD_CLOEXEC, need-1); err == nil {
		return unix.Close(fd)
	}
	return nil
}

// usableCPUs lists the CPUs that we may run on, each core's threads together.
func usableCPUs() ([]int, error) {
	var set unix.CPUSet
	if err := unix.SchedGetaffinity(0, &set); err != nil {
		return nil, os.NewSyscallError("sched_getaffinity", err)
	}
	var cpus []int
	core := map[int]int{} // a CPU's first sibling
	for cpu := 0; len(cpus) < set.Count(); cpu++ {
		if set.IsSet(cpu) {
			first := cpu // where the topology is hidden, each CPU is a core
			siblings, _ := os.ReadFile(fmt.Sprintf("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu))
			_, _ = fmt.Sscanf(string(siblings), "%d", &first)
			cpus, core[cpu] = append(cpus, cpu), first
		}
	}
	slices.SortStableFunc(cpus, func(a, b int) int { return cmp.Compare(core[a], core[b]) })
	return cpus, nil
}

// share returns a rank's part of the CPUs: an even run of them, or one that it
// shares with its neighbours.
func share(cpus []int, rank, ranks int) []int {
	first := rank * len(cpus) / ranks
	return cpus[first:max(first+1, (rank+1)*len(cpus)/ranks)]
}

// pinned calls fork with this thread confined to the CPUs, so that the child
// is confined from its first instruction.
func pinned(cpus []int, fork func() error) error {
	var before, during unix.CPUSet
	for _, cpu := range cpus {
		during.Set(cpu)
	}
	if err := cmp.Or(unix.SchedGetaffinity(0, &before), unix.SchedSetaffinity(0, &during)); err != nil {
		return fmt.Errorf("binding to CPUs %v: %w", cpus, err)
	}
	return errors.Join(fork(), unix.SchedSetaffinity(0, &before))
}

// isTerminal reports whether a stream is a terminal.
func isTerminal(stream any) bool {
	return onDescriptor(stream, func(fd int) error {
		_, err := unix.IoctlGetTermios(fd, unix.TCGETS)
		return err
	})
}

// isOurTerminal reports whether a file is this process's controlling terminal.
func isOurTerminal(file *os.File) bool {
	return onDescriptor(file, func(fd int) error {
		_, err := unix.IoctlGetUint32(fd, unix.TIOCGPGRP)
		return err
	})
}

// onDescriptor reports whether a stream is a file on which try succeeds.
func onDescriptor(stream any, try func(fd int) error) (ok bool) {
	if file, isFile := stream.(*os.File); isFile {
		if conn, err := file.SyscallConn(); err == nil {
			_ = conn.Control(func(fd uintptr) { ok = try(int(fd)) == nil }) // a closed file is not ok
		}
	}
	return ok
}
