//go:build linux

package main

import (
	"syscall"

	"github.com/shmrun/shmrun/internal/base/host"
)

// The scripts expect a job's descriptors at 10 and 11, and some write to them. So
// whatever the tests inherited must not reach the ranks.
func init() {
	open, _ := host.Descriptors("self") // without /proc, no script can run
	for fd := range open {
		if fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}
