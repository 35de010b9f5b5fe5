//go:build !wasm

package host

import "runtime"

// Preemptive says that other goroutines and timers run even while one goroutine
// spins. Where it is false, every loop that polls must call [Gosched].
const Preemptive = true

// Gosched lets this process's other goroutines run.
func Gosched() { runtime.Gosched() }
