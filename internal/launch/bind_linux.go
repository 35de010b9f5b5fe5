package launch

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/host"
)

// usableCPUs lists the CPUs that we may run on, each core's threads together.
func usableCPUs() ([]int, error) {
	cpus := host.Allowed()
	if cpus == nil {
		return nil, errors.New("cannot bind the ranks: the kernel does not say which CPUs we may use")
	}
	core := map[int]int{}
	for _, cpu := range cpus {
		core[cpu] = firstSibling(cpu)
	}
	slices.SortStableFunc(cpus, func(a, b int) int { return cmp.Compare(core[a], core[b]) })
	return cpus, nil
}

// firstSibling names a CPU's core. Where the topology is hidden, each CPU is one.
func firstSibling(cpu int) int {
	siblings, _ := os.ReadFile(fmt.Sprintf("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu))
	first := cpu
	_, _ = fmt.Sscanf(string(siblings), "%d", &first)
	return first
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
