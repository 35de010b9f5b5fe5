//go:build !linux && !darwin && !windows

package host

const memoryName = "the 4 GiB of memory that this system is taken to have"

// Memory returns 4 GiB, which is all that WebAssembly can address.
func Memory() (int64, error) { return 4 << 30, nil }
