// Package job is what the ranks of one job and their launcher share: where
// everything lies in the segment, each rank's state and doorbell, the shared
// heap, and the job's first failure.
//
// A job of processes lives in one sparse segment:
//
//	header      the layout version, the Config, the first failure, the count of inactive ranks, the heap's usage
//	blocks      one per rank: its doorbell, state, process and cause of failure
//	buffers     for each rank: cells, match words, a hang report, fragments
//	rings       one per directed pair, grouped by receiver
//	checkpoints requests for one, and how far each rank has come
//	traces      one per rank, if the job is traced
//	heap        a bitmap, then the memory that it describes
//
// A job of goroutines has the same parts on the Go heap, where the race
// detector can see them, each allocated when it is first asked for.
//
//  1. Zeroed memory is the initial state of every part, so a page is touched
//     only when it is used and no rank waits for another to start.
//  2. Nothing here is locked. A rank that dies at any instruction blocks nobody
//     from reading the state or from failing the job.
//  3. The header's version is stored last and checked first.
//  4. The first failure wins, and is never overwritten.
package job
