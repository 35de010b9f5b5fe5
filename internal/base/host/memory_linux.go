package host

import (
	"cmp"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// SpareMemory returns how much more memory this process can touch before the
// kernel kills it, or refuses. It reads several files.
func SpareMemory() Limit { return spareMemory(os.DirFS("/")) }

func spareMemory(root fs.FS) Limit {
	machine := counters(root, "proc/meminfo")
	least := commitLimit(root)
	if available, ok := machine["MemAvailable"]; ok {
		least = Tightest(least, newLimit("the machine's memory", machine["MemTotal"], available+machine["SwapFree"]))
	}
	for _, dir := range cgroups(root, "memory") {
		limits := numbers(root, dir, memoryLimitFiles...)
		if len(limits) == 0 || slices.Min(limits) > math.MaxInt64/2 { // which is how version 1 says "max"
			continue
		}
		// The kernel drops caches before it kills. Version 1 counts those of the
		// groups below under "total_", and version 2 always.
		stat := counters(root, path.Join(dir, "memory.stat"))
		caches := max(stat["total_active_file"]+stat["total_inactive_file"], stat["active_file"]+stat["inactive_file"]+stat["slab_reclaimable"])
		size, used := slices.Min(limits), cmp.Or(numbers(root, dir, "memory.current", "memory.usage_in_bytes")...)
		name := "the memory limit of " + strconv.FormatInt(size, 10) + " bytes on the cgroup /" + dir
		least = Tightest(least, newLimit(name, size, size-max(used-caches, 0)))
	}
	return least
}

// commitLimit returns what strict overcommit leaves, where that is the policy.
func commitLimit(root fs.FS) Limit {
	const strict = 2
	if !slices.Contains(numbers(root, "proc/sys/vm", "overcommit_memory"), strict) {
		return noLimit
	}
	machine := counters(root, "proc/meminfo")
	return newLimit("the commit limit of vm.overcommit_memory=2", machine["CommitLimit"], machine["CommitLimit"]-machine["Committed_AS"])
}

// AddressSpace returns how much more this process can map.
func AddressSpace() Limit {
	const arena = 64 << 20 // Go's heap grows by this much at a time
	limit := processLimit("ulimit -v", unix.RLIMIT_AS, "VmSize")
	if strconv.IntSize == 32 {
		limit = Tightest(limit, Limit{"a 32-bit address space", math.MaxInt32 - ownUsage("VmSize")})
	}
	limit.Left -= arena
	return limit
}

// GoHeapSpace returns how much more Go's heap can hold, touched or not, before the
// runtime dies for want of a mapping.
func GoHeapSpace() Limit {
	return orIdleHeap(Tightest(AddressSpace(), processLimit("ulimit -d", unix.RLIMIT_DATA, "VmData"), commitLimit(os.DirFS("/"))))
}

// FileSize returns how large a file this process can make.
func FileSize() Limit { return Limit{"ulimit -f", rlimit(unix.RLIMIT_FSIZE)} }

// processLimit returns what a resource limit leaves, given the counter that it bounds.
func processLimit(name string, resource int, counter string) Limit {
	size := rlimit(resource)
	if size == math.MaxInt64 {
		return noLimit
	}
	return newLimit(name, size, size-ownUsage(counter))
}

func ownUsage(counter string) int64 { return counters(os.DirFS("/"), "proc/self/status")[counter] }

func rlimit(resource int) int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil {
		return math.MaxInt64
	}
	return int64(min(limit.Cur, math.MaxInt64))
}

// counters reads a file, if it exists, of lines such as "anon 4096" and "Cached: 4 kB".
func counters(root fs.FS, file string) map[string]int64 {
	found := map[string]int64{}
	text, _ := fs.ReadFile(root, file)
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if len(fields) < 2 {
			continue
		}
		if n, err := strconv.ParseInt(fields[1], 10, 64); err == nil {
			if slices.Contains(fields, "kB") {
				n <<= 10
			}
			found[strings.TrimSuffix(fields[0], ":")] = n
		}
	}
	return found
}
