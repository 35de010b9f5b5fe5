package pml_test

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
	"github.com/shmrun/shmrun/pml"
)

func check(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

// noise returns the same n bytes on every rank.
func noise(n int) []byte {
	buf := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(buf) // it never fails
	return buf
}

func TestAStreamThatBypassesTheCacheArrivesIntact(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		message := noise(pml.Uncached + 37)
		if world.Rank() == 0 {
			check(t, mpi.Send(world, message, 1, 0))
			return
		}
		got := make([]byte, len(message)+2)
		_, err := mpi.Recv(world, got[1:], 0, 0) // so that no piece starts on a line
		check(t, err)
		if last := len(got) - 1; !bytes.Equal(got[1:last], message) || got[0]|got[last] != 0 {
			t.Error("the message, or a byte beside it, is damaged")
		}
	}, mpitest.Processes(), mpitest.Tune("copy=pipeline"))
}

// A receiver that is also sending copies every chunk itself, so its progress goroutine
// must do so.
func TestAnExchangeEndsWhileOneSideIsAway(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		message := noise(3 << 20)
		got := make([]byte, len(message))
		if world.Rank() == 0 {
			check(t, mpi.Send(world, message, 1, 0))
			_, err := mpi.Recv(world, got, 1, 0)
			check(t, err)
		} else {
			_, err := mpi.Probe[byte](world, 0, 0)
			check(t, err)
			send, recv := mpi.Isend(world, message, 0, 0), mpi.Irecv(world, got, 0, 0)
			for other := (*core.Comm)(world).Owner().Job().Member(0); other.State() < job.Finishing; {
				runtime.Gosched()
			}
			check(t, mpi.WaitAll(send, recv))
		}
		if !bytes.Equal(got, message) {
			t.Error("the message is damaged")
		}
	}, mpitest.Processes(), mpitest.Tune("copy=kernel"))
}
