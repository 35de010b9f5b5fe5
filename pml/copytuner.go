package pml

import (
	"math/bits"
	"time"
)

// A copyPath is how a large payload moves between private memories. In the pipeline each
// side copies all of it; through the kernel each copies half, more slowly. Either can be
// three times as fast as the other, depending on the kernel and on whether the two cores
// share a cache, which changes as ranks migrate. So a receiver times its real transfers
// from each peer.
type copyPath uint8

const (
	pipeline copyPath = iota
	kernel
)

const (
	// minTuned is the size below which a system call never pays.
	minTuned = 32 << 10
	// kernelHandicap is the factor by which the kernel must be faster. The current path is timed
	// more often and so tends to look better, and the pipeline is the safer one to be
	// stuck with.
	kernelHandicap = 1.15
	// The first bytes to pass between two ranks are not timed, because they take the page faults
	// of the ring or the fragments.
	coldBytes = 2 << 20
)

// A copyTuner chooses the copy path for transfers from one peer. Transfers that overlap
// form a burst: they take the same path, and are timed together. Our sends to that peer
// count as part of the burst, or a path could win by speeding up its receive at their
// expense.
type copyTuner struct {
	classes [5]contest[copyPath] // by the size of a burst's first transfer
	warmed  int                  // bytes before the first burst

	class *contest[copyPath] // of the burst in progress; nil between bursts
	path  copyPath
	began time.Duration
	bytes int
}

// begin returns the path for a transfer of n bytes.
func (t *copyTuner) begin(n int, clock func() time.Duration) copyPath {
	if t.warmed < coldBytes {
		t.warmed += n
		return pipeline
	}
	if t.class == nil {
		t.class = &t.classes[min((bits.Len(uint(n/minTuned))-1)/2, len(t.classes)-1)]
		t.began = clock()
		t.path, t.bytes = t.class.choose(t.began), 0
	}
	t.bytes += n
	return t.path
}

// end is called when no transfer with the peer is left, in either direction.
func (t *copyTuner) end(clock func() time.Duration) {
	if t.class != nil {
		t.class.learn(t.path, t.bytes, clock()-t.began, kernelHandicap)
		t.class = nil
	}
}
