//go:build amd64 || arm64

package overlay

import "sync/atomic"

// Own asks the processor to fetch mem's cache lines for writing. It does not wait
// for them, and changes nothing that a program can see.
//
//go:noescape
func Own(mem []byte)

// OwnThree is a quicker Own for the three lines from an address on. They need not be mapped.
//
//go:noescape
func OwnThree(first *byte)

// ReadAhead prefetches for reading the third to the sixth line after a word's. They need not be
// mapped. It takes them from their writer, so it pays only if that has finished with them.
//
//go:noescape
func ReadAhead(word *atomic.Uint64)
