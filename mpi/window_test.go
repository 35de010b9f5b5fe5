package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
)

// Ranks share out work with a counter, each taking the next item when it is ready for one.
func ExampleFetchAndOp() {
	err := mpi.Run(4, func(world *mpi.Comm) error {
		const next, sum = 0, 1
		w, err := mpi.NewWin[int](world, 2)
		if err != nil {
			return err
		}
		for {
			item, err := mpi.FetchAndOp(w, 1, 0, next, mpi.Sum)
			if err != nil {
				return err
			}
			if item > 100 {
				break
			}
			if err := mpi.Accumulate(w, []int{item * item}, 0, sum, mpi.Sum); err != nil {
				return err
			}
		}
		if err := w.Fence(); err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Println(w.Local()[sum])
		}
		return w.Free()
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output: 338350
}

func TestAFailedRankEndsEveryWaitOnAWindow(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	errs := make([]error, 3)
	err := mpi.RunContext(ctx, 3, func(world *mpi.Comm) error {
		w, err := mpi.NewWin[int](world, 1)
		if err != nil {
			return err
		}
		if world.Rank() == 0 {
			return errors.Join(w.Lock(0), w.Fence(), io.EOF)
		}
		if err = w.Fence(); err == nil && world.Rank() == 1 {
			err = w.Lock(0)
		}
		for err == nil { // polls for what will never come
			_, err = mpi.FetchAndOp(w, 0, 0, 0, mpi.Sum)
		}
		errs[world.Rank()] = err
		return err
	})
	if !errors.Is(err, io.EOF) || !errors.Is(errs[1], mpi.ErrAborted) || !errors.Is(errs[2], mpi.ErrAborted) || ctx.Err() != nil {
		t.Errorf("the job ended with %v, and its ranks with %v", err, errs)
	}
}

func TestARefusedAccessTakesNoMemoryForItsData(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	err := mpi.RunContext(ctx, 1, func(world *mpi.Comm) error {
		w, err := mpi.NewWin[byte](world, 1)
		if err != nil {
			return err
		}
		data := make([]byte, 64<<20)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for _, err := range []error{w.Put(data, 0, 0), w.Get(data, 1, 0), mpi.Accumulate(w, data, 0, 0, mpi.Sum)} {
			if !errors.Is(err, mpi.ErrArgument) {
				t.Errorf("an access returned %v", err)
			}
		}
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc >= uint64(len(data)) {
			t.Errorf("the accesses took %d bytes", after.TotalAlloc-before.TotalAlloc)
		}
		return w.Free()
	})
	if err != nil {
		t.Error(err)
	}
}

func TestADeferredFreeDoesNotHideARanksError(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	err := mpi.RunContext(ctx, 2, func(world *mpi.Comm) error {
		w, err := mpi.NewWin[int](world, 1)
		if err != nil {
			return err
		}
		defer func() { _ = w.Free() }()
		if world.Rank() == 0 {
			return io.EOF
		}
		return mpi.Barrier(world)
	})
	if !errors.Is(err, io.EOF) || ctx.Err() != nil {
		t.Errorf("the job ended with %v", err)
	}
}
