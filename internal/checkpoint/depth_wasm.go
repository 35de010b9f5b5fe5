//go:build !linux

package checkpoint

// maxFillDepth is small here because calls also use the WebAssembly engine's own
// stack, which does not grow.
const maxFillDepth = 500
