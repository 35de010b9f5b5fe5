//go:build !amd64 || race

package overlay

// Copy is copy, for memory that another core has lately used or soon will.
func Copy(dst, src []byte) { copy(dst, src) }
