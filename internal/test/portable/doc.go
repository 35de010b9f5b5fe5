// Package portable tests what must work on every system, WebAssembly included: a
// world of one, and loops that poll where nothing preempts them. "make test-wasm"
// runs it under Node.
package portable
