package host

import (
	"io/fs"
	"math"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// CPUs returns how many CPUs this process can keep busy: those it may run on,
// or fewer if a cgroup's quota says so.
func CPUs() int {
	return int(min(int64(runtime.NumCPU()), cpuQuota(os.DirFS("/"))))
}

// Memory returns how many bytes of memory this process's cgroups and the
// machine allow.
func Memory() (int64, error) {
	var info unix.Sysinfo_t
	if err := unix.Sysinfo(&info); err != nil {
		return 0, os.NewSyscallError("sysinfo", err)
	}
	return min(int64(info.Totalram)*int64(info.Unit), memoryLimit(os.DirFS("/"))), nil
}

// cpuQuota rounds down, because a rank that spins on a fraction of a CPU gets
// the whole job throttled.
func cpuQuota(root fs.FS) int64 {
	least := int64(math.MaxInt64)
	for _, dir := range cgroups(root, "cpu") {
		quota := numbers(root, dir, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
		if len(quota) == 2 {
			least = min(least, max(1, quota[0]/quota[1]))
		}
	}
	return least
}

// memoryLimitFiles includes memory.high, beyond which a cgroup all but stops.
var memoryLimitFiles = []string{"memory.max", "memory.high", "memory.limit_in_bytes"}

func memoryLimit(root fs.FS) int64 {
	least := int64(math.MaxInt64)
	for _, dir := range cgroups(root, "memory") {
		for _, limit := range numbers(root, dir, memoryLimitFiles...) {
			least = min(least, limit)
		}
	}
	return least
}

// cgroups returns the directories of this process's cgroup and its ancestors,
// in the unified hierarchy and in the controller's own.
func cgroups(root fs.FS, controller string) []string {
	var dirs []string
	table, _ := fs.ReadFile(root, "proc/self/cgroup") // without it, no cgroup limits us
	for row := range strings.Lines(string(table)) {
		fields := strings.SplitN(strings.TrimSpace(row), ":", 3)
		if len(fields) != 3 || fields[1] != "" && !slices.Contains(strings.Split(fields[1], ","), controller) {
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			dirs = append(dirs, path.Join("sys/fs/cgroup", fields[1], group))
			if group == "/" {
				break
			}
		}
	}
	return dirs
}

// numbers returns the positive numbers in those of the files that exist. "max"
// and -1 mean no limit, and are left out.
func numbers(root fs.FS, dir string, files ...string) []int64 {
	var found []int64
	for _, file := range files {
		text, _ := fs.ReadFile(root, path.Join(dir, file))
		for field := range strings.FieldsSeq(string(text)) {
			if n, err := strconv.ParseInt(field, 10, 64); err == nil && n > 0 {
				found = append(found, n)
			}
		}
	}
	return found
}
