//go:build linux

package host

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func TestSpareMemory(t *testing.T) {
	const (
		mib     = 1 << 20
		machine = "MemTotal: 8388608 kB\nMemAvailable: 4194304 kB\nSwapFree: 1048576 kB\nCommitLimit: 1048576 kB\nCommitted_AS: 524288 kB\n"
		groups  = "sys/fs/cgroup/"
	)
	type files = map[string]any
	for _, c := range []struct {
		name, table string
		files       files
		left        int64 // in MiB
		limit       string
	}{
		{"no cgroup", "", nil, 4096 + 1024 - 256, "the machine's memory"},
		{"strict overcommit", "", files{"proc/sys/vm/overcommit_memory": 2}, 512 - 64, "overcommit_memory=2"},
		{"v2 without a limit", "0::/a", files{groups + "a/memory.max": "max", groups + "a/memory.current": int64(1 << 40)}, 4864, "machine"},
		{"v2", "0::/a", files{groups + "a/memory.max": 256 * mib, groups + "a/memory.current": 80 * mib}, 256 - 80 - 16, "268435456 bytes on the cgroup /sys/fs/cgroup/a"},
		{"v2 throttles below its limit", "0::/", files{groups + "memory.max": 256 * mib, groups + "memory.high": 64 * mib}, 64 - 8, "67108864 bytes"},
		{"v2 caches are spare, but not shared memory", "0::/", files{
			groups + "memory.max": 256 * mib, groups + "memory.current": 256 * mib,
			groups + "memory.stat": fmt.Sprintf("file %d\nshmem %d\nactive_file %d\ninactive_file %d\nslab_reclaimable %d\n", 190*mib, 100*mib, 40*mib, 50*mib, 10*mib),
		}, 100 - 16, "cgroup"},
		{"a sibling has filled a wider ancestor", "0::/a/b", files{
			groups + "a/memory.max": 1024 * mib, groups + "a/memory.current": 1000 * mib,
			groups + "a/b/memory.max": 256 * mib, groups + "a/b/memory.current": mib,
		}, 24 - 64, "1073741824 bytes"},
		{"v1 under an unlimited root", "4:memory:/a\n0::/", files{
			groups + "memory/memory.limit_in_bytes":   int64(9223372036854771712),
			groups + "memory/a/memory.limit_in_bytes": 256 * mib, groups + "memory/a/memory.usage_in_bytes": 200 * mib,
			groups + "memory/a/memory.stat": fmt.Sprintf("inactive_file %d\ntotal_inactive_file %d\ntotal_active_file %d\n", mib, 100*mib, 20*mib),
		}, 256 - 80 - 16, "/sys/fs/cgroup/memory/a"},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.table)}, "proc/meminfo": {Data: []byte(machine)}}
		for name, text := range c.files {
			root[name] = &fstest.MapFile{Data: fmt.Appendln(nil, text)}
		}
		if got := spareMemory(root); got.Left != c.left*mib || !strings.Contains(got.Name, c.limit) {
			t.Errorf("%s: %s leaves %d MiB, want %d under %q", c.name, got.Name, got.Left/mib, c.left, c.limit)
		}
	}
	if got := spareMemory(fstest.MapFS{}); got != noLimit {
		t.Errorf("without /proc: %+v", got)
	}
}
