//go:build linux

package host

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/sys/unix"
)

const (
	none    = math.MaxInt64
	cpusEnv = "HOST_TEST_PRINT_CPUS"
)

func TestMain(m *testing.M) {
	if os.Getenv(cpusEnv) != "" {
		fmt.Print(CPUs())
		return
	}
	m.Run()
}

func TestCgroupLimits(t *testing.T) {
	type files = map[string]string
	for _, c := range []struct {
		name, table  string
		files        files // under /sys/fs/cgroup
		cpus, memory int64
	}{
		{"no cgroups", "", nil, none, none},
		{"v2 without limits", "0::/a\n", files{"a/cpu.max": "max 100000\n", "a/memory.max": "max\n"}, none, none},
		{"v2 in a namespace", "0::/\n", files{"cpu.max": "400000 100000\n", "memory.max": "4096\n"}, 4, 4096},
		{"a fraction rounds down", "0::/\n", files{"cpu.max": "299999 100000\n"}, 2, none},
		{"but not to zero", "0::/\n", files{"cpu.max": "1000 100000\n"}, 1, none},
		{"the tightest ancestor counts, and no sibling", "0::/a/b\n", files{
			"cpu.max": "8 1", "a/cpu.max": "3 1", "a/b/cpu.max": "5 1", "a/c/cpu.max": "1 1",
			"memory.max": "100", "a/b/memory.max": "200", "c/memory.max": "1",
		}, 3, 100},
		{"a colon in the path", "0::/a:b\n", files{"a:b/cpu.max": "2 1"}, 2, none},
		{"a path above the namespace", "0::/../../x\n", files{"cpu.max": "2 1", "../../x/cpu.max": "1 1"}, 2, none},
		{"v1", "5:cpuset:/j\n4:cpu,cpuacct:/j\n3:memory:/j\n0::/j\n", files{
			"cpu,cpuacct/j/cpu.cfs_quota_us": "300000\n", "cpu,cpuacct/j/cpu.cfs_period_us": "100000\n",
			"cpuset/j/cpu.max": "1 1", "memory/j/memory.limit_in_bytes": "8192\n",
		}, 3, 8192},
		{"v1 without a quota", "4:cpu:/\n", files{"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, none, none},
		{"v1 in a container, which mounts only its own group", "4:cpu:/docker/id\n", files{
			"cpu/cpu.cfs_quota_us": "200000\n", "cpu/cpu.cfs_period_us": "100000\n",
		}, 2, none},
		{"nonsense", "\nx\n1:2\n0::\n", files{"cpu.max": "5 0", "memory.max": "99999999999999999999 lots"}, none, none},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.table)}}
		for name, text := range c.files {
			root[path.Join("sys/fs/cgroup", name)] = &fstest.MapFile{Data: []byte(text)}
		}
		if cpus, memory := cpuQuota(root), memoryLimit(root); cpus != c.cpus || memory != c.memory {
			t.Errorf("%s: %d CPUs and %d bytes, want %d and %d", c.name, cpus, memory, c.cpus, c.memory)
		}
	}
}

func TestCPUsFollowsAffinity(t *testing.T) {
	runtime.LockOSThread() // for good, so the narrowed thread ends with the test
	var all, one unix.CPUSet
	if err := unix.SchedGetaffinity(0, &all); err != nil {
		t.Fatal(err)
	}
	if got := CPUs(); got < 1 || got > all.Count() {
		t.Errorf("%d CPUs of the %d allowed", got, all.Count())
	}
	for cpu := 0; one.Count() == 0; cpu++ {
		if all.IsSet(cpu) {
			one.Set(cpu)
		}
	}
	if err := unix.SchedSetaffinity(0, &one); err != nil {
		t.Fatal(err)
	}
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), cpusEnv+"=1", "GOMAXPROCS=8", "GORACE=atexit_sleep_ms=0")
	if out, err := child.Output(); err != nil || string(out) != "1" {
		t.Errorf("a child bound to one CPU counts %q; error %v", out, err)
	}
}

func TestMemoryIsAtMostTheMachines(t *testing.T) {
	info, err := os.ReadFile("/proc/meminfo")
	if err != nil {
		t.Fatal(err)
	}
	var kib int64
	if _, err := fmt.Sscanf(string(info), "MemTotal: %d kB", &kib); err != nil {
		t.Fatal(err)
	}
	limit := memoryLimit(os.DirFS("/"))
	if got, err := Memory(); err != nil || got < min(kib<<10, limit)/2 || got > limit {
		t.Errorf("%d bytes and %v, on a machine of %d KiB with a limit of %d bytes", got, err, kib, limit)
	}
}

func TestPIDNamespace(t *testing.T) {
	link, err := os.Readlink("/proc/self/ns/pid")
	if err != nil {
		t.Skip(err)
	}
	if got := fmt.Sprintf("[%d]", PIDNamespace()); !strings.HasSuffix(link, got) {
		t.Errorf("got %s in the namespace %s", got, link)
	}
}

func TestWaitingAllocatesNothing(t *testing.T) {
	before := Now()
	if allocs := testing.AllocsPerRun(10, func() { Pause(); Yield(); Now() }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
	if after := Now(); before <= 0 || after < before {
		t.Errorf("the time went from %v to %v", before, after)
	}
}
