//go:build !wasm

package checkpoint

// maxFillDepth is how many references deep memory is filled in place. It bounds the
// recursion, as values themselves have no limit.
const maxFillDepth = 125_000
