package mpi_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
)

// A receiver that copies a large message by itself may be done with its buffer,
// and the collector too, before the sender reads where that buffer was.
func TestLateSenderMakesNoPointerToCollectedMemory(t *testing.T) {
	const n = 8 << 20
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	collected := make(chan struct{})
	err := mpi.RunContext(ctx, 2, func(world *mpi.Comm) error {
		if world.Rank() == 1 {
			defer close(collected)
			defer runtime.GC()
			_, err := mpi.Recv(world, make([]byte, n), 0, 0)
			return err
		}
		send := mpi.Isend(world, make([]byte, n), 1, 0)
		<-collected
		_, err := send.Wait()
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

// The poller watches the word where the next header is due. Meanwhile another
// goroutine drains the ring, and the sender reuses that word for a payload. The
// race detector must not take that for a race in the user's program.
func TestPollerMayWatchARingThatOthersDrain(t *testing.T) {
	const messages, last = 5000, 1
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	err := mpi.RunContext(ctx, 2, func(world *mpi.Comm) (err error) {
		buf := make([]byte, 100)
		if world.Rank() == 0 {
			for i := 0; i < messages && err == nil; i++ {
				err = mpi.Send(world, buf[:i*7%len(buf)], 1, 0)
			}
			return errors.Join(err, mpi.Send(world, buf[:0], 1, last))
		}
		poller := make(chan error)
		go func() {
			_, err := mpi.Recv(world, []byte{}, 0, last)
			poller <- err
		}()
		for i := 0; i < messages && err == nil; i++ {
			for recv, done := mpi.Irecv(world, buf, 0, 0), false; !done && err == nil; {
				_, done, err = recv.Test()
			}
		}
		return errors.Join(err, <-poller)
	}, mpi.Tune("ring=512"))
	if err != nil {
		t.Error(err)
	}
}
