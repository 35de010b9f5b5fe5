//go:build amd64 || arm64

package overlay

// Own asks the processor to fetch mem's cache lines for writing. It does not wait
// for them, and changes nothing that a program can see.
//
//go:noescape
func Own(mem []byte)

// OwnThree is a quicker Own for the three lines from an address on. They need not be mapped.
//
//go:noescape
func OwnThree(first *byte)
