package request_test

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
	"github.com/shmrun/shmrun/request"
)

// onOneRank runs a test of requests, which need a rank to drive them.
func onOneRank(t *testing.T, body func(t testing.TB, c *mpi.Comm)) { mpitest.Run(t, 1, body) }

func TestOneOfManyWaitersGetsTheResult(t *testing.T) {
	onOneRank(t, func(t testing.TB, c *mpi.Comm) {
		for range 200 {
			r, complete := mpi.NewRequest(c, nil, nil)
			var (
				wg      sync.WaitGroup
				results atomic.Int32
			)
			for _, wait := range []func() error{
				func() error { _, err := r.Wait(); return err },
				func() error { _, _, err := request.WaitAny(r, r); return err },
				func() error { _, _, err := request.WaitSome(r, r); return err },
				func() error { return request.WaitAll(r, r) },
				func() error { <-r.Done(); _, _, err := r.Test(); return err },
			} {
				wg.Go(func() {
					if errors.Is(wait(), io.EOF) {
						results.Add(1)
					}
				})
			}
			runtime.Gosched()
			complete(request.Status{}, io.EOF)
			if wg.Wait(); results.Load() != 1 {
				t.Fatalf("%d waiters got the result", results.Load())
			}
		}
	})
}

func TestFreeReleasesWaitersAndDefersTheFreeHook(t *testing.T) {
	onOneRank(t, func(t testing.TB, c *mpi.Comm) {
		freed := make(chan struct{})
		r, complete := mpi.NewRequest(c, nil, func() { close(freed) })
		done := r.Done()
		go r.Free()
		if _, err := r.Wait(); err != nil {
			t.Error(err)
		}
		select {
		case <-freed:
			t.Error("the free hook ran before the request was complete")
		case <-done:
			t.Error("Done was closed before the request was complete")
		default:
		}
		complete(request.Status{}, nil)
		<-freed
		<-done
	})
}

func TestOnlyTheFirstCancelAndCompletionCount(t *testing.T) {
	onOneRank(t, func(t testing.TB, c *mpi.Comm) {
		cancels := 0
		r, complete := mpi.NewRequest(c, func() { cancels++ }, nil)
		r.Cancel()
		r.Cancel()
		complete(request.Status{Tag: 1}, nil)
		complete(request.Status{Tag: 2}, io.EOF)
		if status, err := r.Wait(); status.Tag != 1 || err != nil || cancels != 1 {
			t.Errorf("got %+v and %v after %d calls of the cancel hook", status, err, cancels)
		}
	})
}

func TestHooksRunInOrderBeforeTheWaitReturnsAndMayStartMore(t *testing.T) {
	onOneRank(t, func(t testing.TB, c *mpi.Comm) {
		var order []int
		recv := mpi.Irecv[int](c, nil, 0, 0)
		r, complete := mpi.NewRequest(c, nil, nil)
		r.OnComplete(func(request.Status, error) { order = append(order, 1) })
		complete(request.Status{}, nil)
		r.OnComplete(func(request.Status, error) {
			order = append(order, 2)
			mpi.Isend[int](c, nil, 0, 0).Free()
		})
		if err := request.WaitAll(r, recv); err != nil || !slices.Equal(order, []int{1, 2}) {
			t.Errorf("hooks ran in the order %v, with error %v", order, err)
		}
	})
}

func TestAPanicInAHookJoinsTheRequestsError(t *testing.T) {
	onOneRank(t, func(t testing.TB, c *mpi.Comm) {
		r, complete := mpi.NewRequest(c, nil, nil)
		r.OnComplete(func(request.Status, error) { panic("ouch") })
		complete(request.Status{}, io.EOF)
		if _, err := r.Wait(); !errors.Is(err, io.EOF) || !strings.Contains(err.Error(), "ouch") {
			t.Errorf("got %v", err)
		}
	})
}

func TestRequestsOfTwoRanksAreRefusedAndKept(t *testing.T) {
	onOneRank(t, func(t testing.TB, outer *mpi.Comm) {
		err := mpi.Run(1, func(inner *mpi.Comm) error {
			rs := []request.Request{mpi.Irecv[int](outer, nil, 9, 0), mpi.Irecv[int](inner, nil, 9, 0)}
			_, _, waitAny := request.WaitAny(rs...)
			_, _, waitSome := request.WaitSome(rs...)
			_, _, testSome := request.TestSome(rs...)
			_, _, _, testAny := request.TestAny(rs...)
			_, testAll := request.TestAll(rs...)
			for _, err := range []error{request.WaitAll(rs...), waitAny, waitSome, testSome, testAny, testAll} {
				if !errors.Is(err, mpi.ErrArgument) || !strings.Contains(err.Error(), "request 1 belongs to another") {
					t.Errorf("got %v", err)
				}
			}
			for i, r := range rs {
				if _, err := r.Wait(); err == nil {
					t.Errorf("request %d has lost its result", i)
				}
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestAWaitForManyGivesTheJobsFailureOnce(t *testing.T) {
	var err error
	_ = mpi.Run(2, func(c *mpi.Comm) error {
		if c.Rank() == 1 {
			return errors.New("the cause")
		}
		err = request.WaitAll(mpi.Irecv[int](c, nil, 0, 0), request.Request{}, mpi.Issend[int](c, nil, 0, 1), mpi.Irecv[int](c, nil, 0, 2))
		return nil
	})
	if text := err.Error(); !errors.Is(err, mpi.ErrAborted) || strings.Count(text, "the cause") != 1 ||
		!strings.HasPrefix(text, "request 0: ") || !strings.HasSuffix(text, "request 2, 3") {
		t.Errorf("got %v", err)
	}
}
