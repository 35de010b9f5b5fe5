// Package growth measures how the cost of each list that the library searches grows
// with its length. It has only a benchmark:
//
//	go test -run '^$' -bench . -benchtime 3x ./internal/test/growth
//
// Each case runs at N = 2,000 and at 20,000. The columns cpu-ratio and alloc-ratio
// compare the process's CPU time and the bytes allocated. About 10 is linear, and above
// 20 is a fault. kept-KiB is the heap that the ranks still hold after the longer run.
// The garbage collector runs only when the heap reaches 1 GiB.
package growth
