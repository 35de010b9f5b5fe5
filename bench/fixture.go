package bench

import (
	"errors"
	"runtime/debug"
	"slices"

	"github.com/shmrun/shmrun/mpi"
)

// A fixture is all that one rank needs to repeat a pattern at one size, made
// beforehand so that a step allocates nothing.
type fixture struct {
	world       *mpi.Comm
	rank, ranks int
	size        int // of one message or block, in bytes
	out, in     buffer
	requests    []mpi.Request
	counts      []int      // size, for each rank
	root        int        // of the last rooted collective
	elapsed     [1]float64 // what a stopwatch reduces
	residual    [1]float64 // what a solver reduces
	computed    uint64     // the result of a solver's work, which keeps that alive

	// What the nonblocking v forms deliver through pointers.
	got       []byte
	gotCounts []int

	step     func() error   // from the pattern's prepare
	releases []func() error // of what it holds, oldest first
}

// withFixture calls use with a fixture for p. Its buffers come from the shared
// heap if shared is set.
func withFixture(world *mpi.Comm, p *pattern, size int, shared bool, use func(*fixture) error) (err error) {
	f := &fixture{
		world: world, rank: world.Rank(), ranks: world.Size(), size: size, root: -1,
		requests: make([]mpi.Request, p.blocks),
		counts:   slices.Repeat([]int{size}, world.Size()),
	}
	defer func() { err = errors.Join(err, f.free()) }()
	length := size * p.blocksFor(f.ranks)
	if f.out, err = f.newBuffer(length, shared); err != nil {
		return err
	}
	if f.in, err = f.newBuffer(length, shared); err != nil {
		return err
	}
	if p.prepare != nil {
		if f.step, err = p.prepare(f); err != nil {
			return err
		}
	}
	// The last fixture's memory goes now, as it would in C, and not in the
	// background while the clock runs.
	debug.FreeOSMemory()
	return use(f)
}

func (f *fixture) newBuffer(length int, shared bool) (b buffer, err error) {
	var memory []float64
	if n := length/floatBytes + 1 + slack; shared {
		if memory, err = mpi.Alloc[float64](f.world, n); err != nil {
			return b, err
		}
		f.releases = append(f.releases, func() error { return mpi.Free(f.world, memory) })
	} else {
		memory = make([]float64, n)
	}
	for i := range memory {
		memory[i] = 1
	}
	return alignedBuffer(memory, length), nil
}

func (f *fixture) free() (err error) {
	for _, release := range slices.Backward(f.releases) {
		err = errors.Join(err, release())
	}
	return err
}

// block returns the i'th message's part of a buffer.
func (f *fixture) block(bytes []byte, i int) []byte { return bytes[i*f.size:][:f.size] }

// nextRoot moves the root on with every call, so that it cannot run ahead of
// the other ranks.
func (f *fixture) nextRoot() int {
	f.root = (f.root + 1) % f.ranks
	return f.root
}

// recvTarget returns the receive buffer by pointer, as a nonblocking v form takes it.
func (f *fixture) recvTarget() *[]byte {
	f.got = f.in.bytes
	return &f.got
}
