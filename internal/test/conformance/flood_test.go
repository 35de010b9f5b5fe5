package conformance

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestAFloodBlocksItsSenderAndNotTheReceiver(t *testing.T) {
	needs(t, sharedMemory)
	const size, bystander = 1 << 10, 2
	messages, setting := 20_000, "budget=1M"
	if long() {
		messages, setting = 10_000_000, ""
	}
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		buf := make([]byte, size)
		switch world.Rank() {
		case sender:
			var sent atomic.Int64
			var flood sync.WaitGroup
			flood.Go(func() {
				for id := range messages {
					check(t, mpi.Send(world, writePayload(buf, id), receiver, 0))
					sent.Add(1)
				}
			})
			// If we conclude too early that the sender has stopped, the test only gets easier to pass.
			for last := int64(-1); sent.Load() != last; time.Sleep(100 * time.Millisecond) {
				last = sent.Load()
			}
			if limits := thresholds(t, setting); int(sent.Load())*size > limits.Budget+2*limits.Ring {
				t.Errorf("%d messages went before the sender blocked, with a budget of %d bytes", sent.Load(), limits.Budget)
			}
			check(t, mpi.Send[byte](world, nil, bystander, 0))
			flood.Wait()
		case bystander:
			check(t, errorOf(mpi.Recv[byte](world, nil, sender, 0)))
			check(t, mpi.Send(world, buf, receiver, 0))
		case receiver:
			check(t, errorOf(mpi.Recv(world, buf, bystander, 0)))
			for id := range messages {
				check(t, errorOf(mpi.Recv(world, buf, sender, 0)))
				wantPayload(t, buf, id)
			}
			if peak := procStatus(t, "VmHWM") >> 10; has(t, ownProcess) && !raceDetector() && peak >= 256 {
				t.Errorf("the receiver's memory peaked at %d MiB", peak)
			}
		}
	}, mpitest.Tune(setting), mpitest.Timeout(10*time.Minute))
}

// Package pml's tests show that each match takes constant time.
func TestTheLastOfManyIsendsCanBeReceivedFirst(t *testing.T) {
	needs(t, sharedMemory)
	const messages = 100_000
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		numbers, rs := make([]int, messages), make([]mpi.Request, messages)
		for i := range messages {
			if world.Rank() == sender {
				numbers[i] = i
				rs[i] = mpi.Isend(world, numbers[i:][:1], receiver, i)
			} else {
				tag := messages - 1 - i
				rs[i] = mpi.Irecv(world, numbers[tag:][:1], sender, tag)
				if i == 0 {
					waitOK(t, rs[i])
				}
			}
		}
		check(t, mpi.WaitAll(rs...))
		for i, n := range numbers {
			if n != i {
				t.Fatalf("tag %d brought %d", i, n)
			}
		}
	}, mpitest.Tune("budget=8M")) // which about a third of them fit in
}
