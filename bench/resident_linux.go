package bench

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// residentBytes returns the memory behind the job's segment, whichever ranks
// touched it. The segment is a sparse file that every rank holds open.
func residentBytes() (int64, error) {
	const dir, blockBytes = "/proc/self/fd", 512
	entries, err := os.ReadDir(dir)
	if err != nil {
		return 0, err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if target, err := os.Readlink(path); err == nil && strings.HasPrefix(target, "/memfd:shmrun ") {
			var stat syscall.Stat_t
			err := syscall.Stat(path, &stat)
			return stat.Blocks * blockBytes, os.NewSyscallError("stat", err)
		}
	}
	return 0, errors.New("this process has no segment to measure: its ranks were not started by shmrun")
}
