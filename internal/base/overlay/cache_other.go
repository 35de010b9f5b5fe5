//go:build !amd64 && !arm64

package overlay

// Own is a hint, which this architecture goes without.
func Own([]byte) {}

// OwnThree is a hint too.
func OwnThree(*byte) {}
