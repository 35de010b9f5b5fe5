//go:build !race

package overlay

import "sync/atomic"

// RacyLoad loads a word that may since have been reused for plain data. The value
// is only a hint that it is time to look properly, and orders nothing.
func RacyLoad(word *atomic.Uint64) uint64 { return word.Load() }
