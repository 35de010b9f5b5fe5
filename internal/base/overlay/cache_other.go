//go:build !amd64 && !arm64

package overlay

import "sync/atomic"

// Own is a hint, which this architecture goes without.
func Own([]byte) {}

// OwnThree is a hint too.
func OwnThree(*byte) {}

// ReadAhead is a hint too.
func ReadAhead(*atomic.Uint64) {}
