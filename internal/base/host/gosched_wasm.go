package host

import (
	"runtime"
	"time"
)

// Preemptive is false because WebAssembly has one thread, and nothing interrupts it.
const Preemptive = false

// JavaScript's event loop, which completes all I/O, runs only while every goroutine
// is blocked. So after each time slice, all the goroutines that poll sleep together.
const (
	timeSlice = 8 * time.Millisecond
	eventTime = time.Millisecond
)

var sliceStart time.Duration // in the future while the pollers sleep

// Gosched lets other goroutines, timers and the event loop run.
func Gosched() {
	now := Now()
	if now-sliceStart > timeSlice {
		sliceStart = now + eventTime
	}
	time.Sleep(sliceStart - now)
	runtime.Gosched()
}
