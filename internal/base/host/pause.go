//go:build amd64 || arm64

package host

// Pause tells the CPU that the caller spins, which spares the cache line that
// it polls and the core's other thread.
func Pause()
