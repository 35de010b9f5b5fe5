//go:build !amd64 && !arm64

package host

// Pause does nothing on this architecture.
func Pause() {}
