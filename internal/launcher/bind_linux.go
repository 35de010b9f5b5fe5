package launcher

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/shmrun/shmrun/internal/base/host"
)

// usableCPUs lists the CPUs that we may run on, each core's threads together.
func usableCPUs() ([]int, error) {
	cpus, err := host.Affinity()
	if err != nil {
		return nil, fmt.Errorf("cannot bind the ranks: %w", err)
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
