//go:build linux

package host

import (
	"runtime"
	"slices"
	"testing"
)

func TestMoveToLeavesTheThreadFree(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	allowed := Allowed()
	for _, cpu := range append([]int{-1 << 30, -1, 1 << 30}, allowed...) {
		MoveTo(cpu)
		if after := Allowed(); !slices.Equal(after, allowed) || !slices.Contains(allowed, CurrentCPU()) {
			t.Fatalf("after MoveTo(%d) the thread is on %d and allowed on %v, not %v", cpu, CurrentCPU(), after, allowed)
		}
	}
}
