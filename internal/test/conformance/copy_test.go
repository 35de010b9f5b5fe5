package conformance

import (
	"bytes"
	"encoding/binary"
	"io"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/base/tuning"
	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

// A copyPath is a way for a large payload to move.
type copyPath struct {
	name, setting string
	alloc         [2]bool // whether each rank's buffer is from Alloc
}

var copyPaths = []copyPath{
	{name: "pipeline", setting: "copy=pipeline"},
	{name: "kernel", setting: "copy=kernel"},
	{name: "from Alloc", alloc: [2]bool{true, false}},
	{name: "between Allocs", alloc: [2]bool{true, true}},
}

func onEachCopyPath(t *testing.T, setting string, body func(t testing.TB, world *mpi.Comm, path copyPath)) {
	for _, path := range copyPaths {
		t.Run(path.name, func(t *testing.T) {
			if path.setting != "" {
				needs(t, sharedMemory, ownProcess) // goroutines always copy directly
			}
			run(t, 2, func(t testing.TB, world *mpi.Comm) { body(t, world, path) },
				mpitest.Tune(setting), mpitest.Tune(path.setting), mpitest.Timeout(5*time.Minute))
		})
	}
}

func (p copyPath) buffer(t testing.TB, world *mpi.Comm, size int) []byte {
	if !p.alloc[world.Rank()] {
		return make([]byte, size)
	}
	buf, err := mpi.Alloc[byte](world, size)
	check(t, err)
	t.Cleanup(func() { check(t, mpi.Free(world, buf)) })
	return buf
}

// thereAndBack has rank 0 and then rank 1 send a message of the given size, from
// and into the middle of buf, which is two bytes longer at least.
func thereAndBack(t testing.TB, world *mpi.Comm, buf []byte, size int) {
	t.Helper()
	for from := range 2 {
		id, message := size+from, buf[1:][:size]
		if world.Rank() == from {
			check(t, mpi.Send(world, writePayload(message, id), 1-from, 0))
			continue
		}
		buf[0], buf[size+1] = blankByte, blankByte
		status, err := mpi.Recv(world, buf[1:], from, 0)
		check(t, err)
		wantStatus(t, status, from, 0, size)
		wantPayload(t, message, id)
		wantBlank(t, []byte{buf[0], buf[size+1]})
	}
}

// edgeSizes returns every threshold and every power of two up to 1 MiB, each
// with its neighbours, in order.
func edgeSizes(limits tuning.Tuning) (sizes []int) {
	edges := []int{
		limits.Inline, limits.Eager, limits.Ring, limits.Fragment + limits.Inline, limits.Fragments * limits.Fragment,
	}
	for n := 1; n <= 1<<20; n *= 2 {
		edges = append(edges, n)
	}
	for _, n := range edges {
		sizes = append(sizes, max(n-1, 0), n, n+1)
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

func TestSizesAtEveryThresholdArriveIntact(t *testing.T) {
	onEachCopyPath(t, "", func(t testing.TB, world *mpi.Comm, path copyPath) {
		sizes := edgeSizes(thresholds(t, path.setting))
		buf := path.buffer(t, world, slices.Max(sizes)+2)
		for _, size := range sizes {
			thereAndBack(t, world, buf, size)
		}
	})
}

// fewFragments sends messages of one fragment's size eagerly, while any are free.
const fewFragments = "ring=16K,inline=1K,eager=4K,fragment=4K,fragments=4"

// wantFreeListsFull checks that each rank can still send as many eager messages
// as it has fragments, to a peer that is away and so returns none.
func wantFreeListsFull(t testing.TB, world *mpi.Comm) {
	limits := thresholds(t, fewFragments)
	for from := range 2 {
		if world.Rank() != from {
			check(t, errorOf(mpi.Recv[byte](world, nil, from, 1)))
			raise(t, "away", from)
			stayAwayUntil(t, "sent", from)
			for range limits.Fragments {
				check(t, errorOf(mpi.Recv(world, make([]byte, limits.Fragment), from, 0)))
			}
			continue
		}
		check(t, mpi.Send[byte](world, nil, 1-from, 1))
		stayAwayUntil(t, "away", from)
		for i := range limits.Fragments {
			if _, done, _ := mpi.Isend(world, make([]byte, limits.Fragment), 1-from, 0).Test(); !done {
				t.Fatalf("only %d of %d fragments are free", i, limits.Fragments)
			}
		}
		raise(t, "sent", from)
	}
}

func TestTwiceTheSegmentArrivesAndEveryFragmentComesBack(t *testing.T) {
	needs(t, sharedMemory)
	for _, setting := range []string{"copy=pipeline", "copy=kernel"} {
		t.Run(setting, func(t *testing.T) {
			run(t, 2, func(t testing.TB, world *mpi.Comm) {
				size := 1 << 20
				if j := (*core.Comm)(world).Owner().Job(); !j.InProcess() {
					segment, err := j.File().Stat()
					check(t, err)
					size = 2 * int(segment.Size())
				}
				buf := make([]byte, max(size, 1<<20)+3)
				for _, size := range append(edgeSizes(thresholds(t, fewFragments)), size) {
					thereAndBack(t, world, buf, size)
					_, err := mpi.Sendrecv(world, buf[:size+1], 1-world.Rank(), 0, make([]byte, size/2), 1-world.Rank(), 0)
					wantError(t, err, mpi.ErrTruncated)
				}
				wantFreeListsFull(t, world)
			}, mpitest.Tune(fewFragments+",heap=1M,"+setting))
		})
	}
}

// A shared copy counts its chunks in ten bits, so they must grow for this message.
func TestAMessageOfMoreChunksThanACellCanCountArrivesIntact(t *testing.T) {
	const size = 1024 * (64 << 10)
	needs(t, sharedMemory, oneProcess)
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == sender {
			check(t, mpi.Send(world, payload(0, size), receiver, 0))
			return
		}
		buf := make([]byte, size)
		check(t, errorOf(mpi.Recv(world, buf, sender, 0)))
		wantPayload(t, buf, 0)
	})
}

func TestLengthsBeyond32BitsArriveIntact(t *testing.T) {
	skipUnlessLong(t)
	onEachCopyPath(t, "", func(t testing.TB, world *mpi.Comm, path copyPath) {
		t.Cleanup(func() { // or goroutines' buffers would crowd the next job
			check(t, mpi.Barrier(world))
			debug.FreeOSMemory()
		})
		buf := path.buffer(t, world, 1<<32+3)
		thereAndBack(t, world, buf, 1<<31+100)
		thereAndBack(t, world, buf, 1<<32+1)
	})
}

func TestPayloadsThatLookLikeHeadersSurviveEveryWrapOfTheRing(t *testing.T) {
	const (
		setting  = "ring=512"
		messages = 1<<16 + 100
		line     = 64
	)
	needs(t, sharedMemory)
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		limits := thresholds(t, setting)
		want, got, lines := make([]byte, limits.Inline+8), make([]byte, limits.Inline), 0
		for i := range messages {
			// Each word is the header of a small record that would be valid on one
			// of the next lines, a lap from now.
			size := i % (limits.Inline + 1)
			for off := 0; off < size; off += 8 {
				stamp := uint64(lines+limits.Ring/line+1+i%2)*2 + 1
				binary.NativeEndian.PutUint64(want[off:], stamp<<32|16<<8|1)
			}
			lines += (24 + size + line - 1) / line
			if world.Rank() == sender {
				check(t, mpi.Send(world, want[:size], receiver, i))
				continue
			}
			status, err := mpi.Recv(world, got, sender, mpi.AnyTag)
			check(t, err)
			wantStatus(t, status, sender, i, size)
			if !bytes.Equal(got[:size], want[:size]) {
				t.Fatalf("message %d is damaged", i)
			}
		}
	}, mpitest.Tune(setting))
}

func TestARankWithNoFragmentsLeftKeepsMoving(t *testing.T) {
	needs(t, sharedMemory)
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		limits := thresholds(t, fewFragments)
		const sleeper = 2
		if world.Rank() == sleeper {
			stayAwayUntil(t, "done")
			for id := range limits.Fragments {
				buf := blank(limits.Fragment)
				check(t, errorOf(mpi.Recv(world, buf, mpi.AnySource, id)))
				wantPayload(t, buf, id)
			}
			return
		}
		if world.Rank() == 1 {
			for id := range limits.Fragments {
				check(t, mpi.Send(world, payload(id, limits.Fragment), sleeper, id))
			}
		}
		for _, size := range []int{1 << 20, limits.Fragment, 8} {
			thereAndBack(t, world, make([]byte, size+2), size)
		}
		raise(t, "done")
	}, mpitest.Tune(fewFragments+",copy=pipeline"))
}

// deeply calls f under frames enough to move the goroutine's stack.
func deeply(depth int, f func()) byte {
	var pad [512]byte
	if pad[depth%len(pad)] = 1; depth == 0 {
		f()
	} else {
		deeply(depth-1, f)
	}
	return pad[depth/2%len(pad)]
}

func TestBuffersSurviveGrowingStacksTheCollectorAndTheProfiler(t *testing.T) {
	onEachCopyPath(t, "", func(t testing.TB, world *mpi.Comm, _ copyPath) {
		if pprof.StartCPUProfile(io.Discard) == nil { // or else it is on already
			defer pprof.StopCPUProfile()
		}
		other := 1 - world.Rank()
		for id := range 4 {
			var wg sync.WaitGroup
			wg.Go(func() { // on a new, small stack
				var out, in [60 << 10]byte
				rs := list(mpi.Isend(world, writePayload(out[:], id), other, 0), mpi.Irecv(world, in[:], other, 0))
				deeply(1000, runtime.GC)
				check(t, mpi.WaitAll(rs...))
				wantPayload(t, in[:], id)
			})
			wg.Wait()

			const size = 1 << 20
			dropped := mpi.Isend(world, payload(id, size), other, 1)
			runtime.GC()
			bufs := [][]byte{blank(size), blank(size)} // which would reuse its memory
			check(t, mpi.Barrier(world))
			check(t, mpi.WaitAll(dropped, mpi.Irecv(world, bufs[id%2], other, 1)))
			wantPayload(t, bufs[id%2], id)
		}
	})
}
