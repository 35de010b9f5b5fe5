package mpi_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
)

// bounded is RunContext with a deadline that also holds if the job cannot be ended.
func bounded(ctx context.Context, t *testing.T, ranks int, f func(*mpi.Comm) error, opts ...mpi.Option) error {
	t.Helper()
	done := make(chan error, 1)
	go func() { done <- mpi.RunContext(ctx, ranks, f, opts...) }()
	select {
	case err := <-done:
		return err
	case <-time.After(time.Minute):
		t.Fatal("the job hangs")
		return nil
	}
}

// forever holds calls that end only when the job fails, since rank 0 joins in none.
var forever = []func(c *mpi.Comm) error{
	func(c *mpi.Comm) error { _, err := mpi.Recv[int](c, nil, 0, 0); return err },
	func(c *mpi.Comm) error { _, err := mpi.Probe[int](c, mpi.AnySource, 0); return err },
	func(c *mpi.Comm) error { return mpi.Ssend[int](c, nil, 0, 1) },
	mpi.Barrier,
	func(c *mpi.Comm) error { _, err := c.Dup(); return err },
	func(c *mpi.Comm) error { r := mpi.Irecv[int](c, nil, 0, 0); <-r.Done(); return mpi.WaitAll(r) },
	func(c *mpi.Comm) error { r, _ := mpi.NewRequest(c, nil, nil); return mpi.WaitAll(r) },
	func(c *mpi.Comm) error { <-c.Context().Done(); return context.Cause(c.Context()) },
	func(c *mpi.Comm) error {
		ctx := c.WithContext(context.Background()).Context()
		<-ctx.Done()
		return context.Cause(ctx)
	},
	func(c *mpi.Comm) error { mpi.Issend[int](c, nil, 0, 1); return mpi.Finalize(c) },
	func(c *mpi.Comm) error {
		for {
			if _, _, err := mpi.Iprobe[int](c, 0, 0); err != nil {
				return err
			}
		}
	},
}

// endWith has rank 0 call end while each other rank is in, or on its way into, a
// call that must then fail with the cause. It returns what the job does.
func endWith(ctx context.Context, t *testing.T, cause string, end func(*mpi.Comm) error) error {
	return bounded(ctx, t, 1+len(forever), func(world *mpi.Comm) error {
		own, err := world.Split(min(world.Rank(), 1), 0)
		if err == nil && world.Rank() == 0 {
			for range forever {
				if _, err := mpi.Recv[int](world, nil, mpi.AnySource, 2); err != nil {
					return err
				}
			}
			return end(world)
		}
		if err = errors.Join(err, mpi.Send[int](world, nil, 0, 2)); err != nil {
			return err
		}
		for i, err := range []error{forever[world.Rank()-1](world), mpi.Send[int](own, nil, 0, 0), mpi.Barrier(own)} {
			if !errors.Is(err, mpi.ErrAborted) || !strings.Contains(err.Error(), cause) {
				t.Errorf("call %d on rank %d: got %v, want ErrAborted because of %q", i, world.Rank(), err, cause)
			}
		}
		return errors.New("a later failure")
	})
}

func TestRunReturnsTheFirstFailureAndAbortsTheRest(t *testing.T) {
	for _, c := range []struct {
		name, cause string
		code        int
		wraps       error
		end         func(*mpi.Comm) error
	}{
		{"error", "EOF", 1, io.EOF, func(*mpi.Comm) error { return io.EOF }},
		{"panic", "panic: EOF", 2, io.EOF, func(*mpi.Comm) error { panic(io.EOF) }},
		{"Goexit", "exited without returning", 1, nil, func(*mpi.Comm) error { runtime.Goexit(); return nil }},
		{"Abort", "code 7", 7, nil, func(c *mpi.Comm) error { mpi.Abort(c, 7); return nil }},
		{"Abort 0", "code 0", 1, nil, func(c *mpi.Comm) error { mpi.Abort(c, 0); return nil }},
		{"Abort 256", "code 256", 1, nil, func(c *mpi.Comm) error { mpi.Abort(c, 256); return nil }},
		{"Abort elsewhere", "code 7", 7, nil, func(c *mpi.Comm) error { go mpi.Abort(c, 7); <-c.Context().Done(); return nil }},
	} {
		t.Run(c.name, func(t *testing.T) {
			err := endWith(t.Context(), t, c.cause, c.end)
			got, ok := errors.AsType[*mpi.RankError](err)
			if !ok || got.Rank != 0 || got.Code != c.code || !strings.Contains(err.Error(), c.cause) || c.wraps != nil && !errors.Is(err, c.wraps) {
				t.Errorf("got %#v: %v", got, err)
			}
		})
	}
}

func TestRunContextFailsTheJobWhenItsContextEnds(t *testing.T) {
	type key struct{}
	ctx, cancel := context.WithCancelCause(context.WithValue(t.Context(), key{}, 1))
	during := endWith(ctx, t, "EOF", func(c *mpi.Comm) error {
		if c.Context().Value(key{}) != 1 {
			t.Error("a rank's context lacks the job's values")
		}
		cancel(io.EOF)
		<-c.Context().Done()
		return nil
	})
	before := mpi.RunContext(ctx, 1, func(*mpi.Comm) error { panic("a rank has started") })
	for _, err := range []error{during, before} {
		if !errors.Is(err, mpi.ErrAborted) || !errors.Is(err, context.Canceled) || !errors.Is(err, io.EOF) {
			t.Errorf("got %v", err)
		}
	}
}

func TestNothingTouchesABufferOnceAFailedJobsCallHasReturned(t *testing.T) {
	const size = 4 << 20
	bufs := [][]byte{bytes.Repeat([]byte{1}, size), make([]byte, size)}
	for round := range 20 {
		err := bounded(t.Context(), t, 3, func(world *mpi.Comm) (err error) {
			switch err = mpi.Barrier(world); world.Rank() {
			case 0:
				for err == nil {
					err = mpi.Send(world, bufs[0], 1, 0)
				}
			case 1:
				for err == nil {
					_, err = mpi.Recv(world, bufs[1], 0, 0)
				}
				clear(bufs[1])
			case 2:
				time.Sleep(time.Duration(round) * 50 * time.Microsecond) // to fail at many points of a copy
				err = io.EOF
			}
			return err
		}, mpi.Tune("jitter=2"))
		if !errors.Is(err, io.EOF) || bytes.IndexByte(bufs[1], 1) >= 0 {
			t.Fatalf("got %v, and the buffer was written at %d", err, bytes.IndexByte(bufs[1], 1))
		}
	}
}

func TestRunRefusesBadSettingsBeforeAnyRankStarts(t *testing.T) {
	for _, c := range []struct {
		ranks         int
		setting, word string
	}{
		{0, "", "0 ranks"}, {-1, "", "-1 ranks"}, {1025, "", "1025 ranks"}, {math.MaxInt, "", "1024"},
		{2, "eager=much", "eager=much"}, {2, "barrier=none", "none"},
	} {
		err := mpi.Run(c.ranks, func(*mpi.Comm) error { panic("a rank has started") }, mpi.Tune(c.setting))
		if !errors.Is(err, mpi.ErrArgument) || !strings.Contains(err.Error(), c.word) {
			t.Errorf("%d ranks with %q: got %v", c.ranks, c.setting, err)
		}
	}
	if _, err := mpi.Init(mpi.Tune("eager=0")); !errors.Is(err, mpi.ErrArgument) {
		t.Errorf("Init with Tune: got %v", err)
	}
}

// passAround checks that each rank hears from the one before it.
func passAround(world *mpi.Comm, mark int) error {
	n, self := world.Size(), world.Rank()
	buf := []int{mark + self}
	_, err := mpi.SendrecvReplace(world, buf, (self+1)%n, 0, mpi.AnySource, 0)
	if want := mark + (self+n-1)%n; err == nil && buf[0] != want {
		return fmt.Errorf("got %d, want %d", buf[0], want)
	}
	return err
}

func TestRunTakesTheLargestJob(t *testing.T) {
	if err := bounded(t.Context(), t, 1024, func(world *mpi.Comm) error { return passAround(world, 0) }); err != nil {
		t.Error(err)
	}
}

func TestConcurrentRunsShareNothingAndLeaveNothing(t *testing.T) {
	t.Setenv("SHMRUN_TUNE", "nonsense")
	t.Setenv("SHMRUN_JOB", "nonsense")
	before := runtime.NumGoroutine()
	var jobs sync.WaitGroup
	for job := range 8 {
		jobs.Go(func() {
			outcome := []error{nil, io.EOF}[job%2]
			err := bounded(t.Context(), t, 3, func(world *mpi.Comm) error { return cmp.Or(passAround(world, 10*job), outcome) })
			if !errors.Is(err, outcome) {
				t.Errorf("job %d: got %v, want %v", job, err, outcome)
			}
		})
	}
	jobs.Wait()
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines are left", runtime.NumGoroutine()-before)
		}
	}
}

func TestOnStuckReportsBothSidesOfADeadlock(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	err := bounded(ctx, t, 2, func(world *mpi.Comm) error { return mpi.Ssend[int](world, nil, 1-world.Rank(), 40+world.Rank()) },
		mpi.OnStuck(20*time.Millisecond, func(report string) { cancel(errors.New(report)) }))
	for _, word := range []string{"Ssend", "tag 40", "tag 41", "run_test.go"} {
		if !strings.Contains(fmt.Sprint(err), word) {
			t.Errorf("the report lacks %q:\n%v", word, err)
		}
	}
}
