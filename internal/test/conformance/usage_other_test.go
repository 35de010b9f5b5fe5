//go:build !linux

package conformance

import (
	"testing"
	"time"
)

func cpuTime(t testing.TB) time.Duration {
	t.Skip("needs Linux's count of a process's CPU time")
	return 0
}

func procStatus(t testing.TB, field string) int {
	t.Skipf("needs %s from Linux's /proc/self/status", field)
	return 0
}
