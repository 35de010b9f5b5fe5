//go:build !amd64 || race

package overlay

// Stream copies src to the start of dst, which is no shorter and does not overlap
// it. Most arm64 cores keep a long run of stores out of the cache by themselves.
func Stream(dst, src []byte) { copy(dst[:len(src)], src) }
