// Package kernel combines two arrays element by element: the arithmetic of a
// reduction.
//
// Kernels take bytes, so that the collectives which call them need not be
// generic and can work straight on shared memory.
//
// Invariants:
//
//  1. An element of the result depends only on the two operands at its index,
//     never on the length, the alignment or the CPU. A reduction can therefore
//     be cut into chunks anywhere and give the same bits, NaN payloads aside.
//  2. Results are those of Go's operators and of its min and max: integers
//     wrap, a NaN operand gives NaN, and -0 is less than +0. A multiplication
//     is never fused with an addition.
//  3. Every kernel has a twin in Go. Assembly only ever sees whole blocks, and
//     the twin does the rest, so a short input costs no vector set-up and the
//     assembly has no tail to get wrong.
//  4. One call into assembly covers a bounded length, because the runtime
//     cannot preempt it and a garbage collection would wait.
//  5. The race detector cannot see into assembly, so a build with the race tag
//     uses only the twins.
//
// The twins alone would be simpler, but the compiler does not vectorize them.
package kernel
