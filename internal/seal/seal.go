// Package seal closes the parts of public packages that exist only for the
// layer above them. A function that takes a Key cannot be called from outside
// this module, so it and whatever hangs off its result stay free to change.
package seal

// Key is the argument that only this module can write.
type Key struct{ _ struct{} }
