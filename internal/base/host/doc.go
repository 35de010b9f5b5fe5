// Package host is all that the library asks of the operating system, apart from the
// shared segments of package shm. It says how many CPUs and how much memory this
// process may use, reads the clock, yields the CPU, moves a thread to another CPU,
// and reads what /proc says of a process.
//
// On systems other than Linux all ranks are goroutines of one process. There, other.go
// answers from the Go runtime what it can, and whatever concerns a second process
// fails with [errors.ErrUnsupported] or does nothing.
package host
