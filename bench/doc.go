// Package bench is the microbenchmarks behind the shmbench command. It reaches
// the runtime only through package mpi, as any program would.
//
// A pattern is a few calls that every rank repeats, such as one round trip.
// Every figure that is not said to be otherwise comes from the same method:
//
//  1. Buffers start on a page, and are written before the clock starts.
//  2. A batch is a barrier and then some number of steps. Its time is that of
//     its slowest rank.
//  3. The number of steps doubles until a batch lasts 8 ms, which also warms up.
//  4. The figure is the median of five more batches.
//
// The C program compare/peer/yardstick.c uses that method and the same
// patterns, call for call, so that its figures can stand beside these. Change
// the two together.
//
// The cost of moving a cache line can change within seconds, on a virtual
// machine above all. So whatever is compared here takes turns, batch by batch,
// and figures from different runs should not be compared.
package bench
