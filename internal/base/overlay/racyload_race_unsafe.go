//go:build race

package overlay

import (
	"sync/atomic"
	"unsafe"
)

// RacyLoad hides the load from the race detector, which would report it in the
// user's program. Not being inlined keeps it from being hoisted out of a loop.
//
//go:norace
//go:noinline
func RacyLoad(word *atomic.Uint64) uint64 { return *(*uint64)(unsafe.Pointer(word)) }
