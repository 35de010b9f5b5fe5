package request_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func check(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

// await keeps a rank out of package mpi until the channel is ready.
func await(t testing.TB, event <-chan struct{}) {
	t.Helper()
	select {
	case <-event:
	case <-t.Context().Done():
		t.Fatal("the job ended first")
	}
}

func TestAHookFiresWithNobodyWaiting(t *testing.T) {
	for name, start := range map[string]func(c *mpi.Comm) mpi.Request{
		"Irecv":      func(c *mpi.Comm) mpi.Request { return mpi.Irecv(c, make([]byte, 1024), 1, 0) },
		"IrecvValue": func(c *mpi.Comm) mpi.Request { return mpi.IrecvValue(c, new(string), 1, 0) },
		"Isendrecv":  func(c *mpi.Comm) mpi.Request { return mpi.Isendrecv(c, []byte{1}, 1, 2, make([]byte, 1024), 1, 0) },
		"Issend":     func(c *mpi.Comm) mpi.Request { return mpi.Issend(c, []byte{1}, 1, 2) },
	} {
		t.Run(name, func(t *testing.T) {
			hooked, fired := make(chan struct{}), make(chan struct{})
			mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
				if c.Rank() == 0 {
					start(c).OnComplete(func(mpi.Status, error) { close(fired) })
					close(hooked)
				} else {
					await(t, hooked)
					check(t, mpi.SendValue(c, "x", 0, 0))
					mpi.Irecv(c, []byte{0}, 0, 2).Free()
				}
				await(t, fired)
			})
		})
	}
}

// An announcer says when it is decoded.
type announcer struct{ _ byte }

var announced = make(chan struct{}, 1)

func (announcer) MarshalBinary() ([]byte, error) { return nil, nil }

func (*announcer) UnmarshalBinary([]byte) error {
	announced <- struct{}{}
	return nil
}

func TestAFreedReceiveCompletesWithNobodyWaiting(t *testing.T) {
	freed := make(chan struct{})
	mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
		if c.Rank() == 0 {
			mpi.IrecvValue(c, new(announcer), 1, 0).Free()
			close(freed)
			await(t, announced)
		} else {
			await(t, freed)
			check(t, mpi.SendValue(c, announcer{}, 0, 0))
			_, _ = mpi.Probe[byte](c, 0, 0) // stays until rank 0 finishes, since leaving would wake it
		}
	})
}

// userCode is the places where a rank runs a function of the user's, on rank 0. Rank
// 1 sends one message once the channel is closed.
var userCode = map[string]func(c *mpi.Comm, f func(), ready chan<- struct{}){
	"a hook in a wait": func(c *mpi.Comm, f func(), ready chan<- struct{}) {
		r := mpi.Irecv[byte](c, nil, 1, 0)
		r.OnComplete(func(mpi.Status, error) { f() })
		close(ready)
		_, _, err := mpi.WaitAny(r)
		panicOn(err)
	},
	"a hook on the progress goroutine": func(c *mpi.Comm, f func(), ready chan<- struct{}) {
		r := mpi.Irecv[byte](c, nil, 1, 0)
		r.OnComplete(func(mpi.Status, error) { f() })
		close(ready)
		<-r.Done()
		panicOn(mpi.WaitAll(r))
	},
	"a hook after a context's end": func(c *mpi.Comm, f func(), ready chan<- struct{}) {
		close(ready)
		ctx, cancel := context.WithCancel(context.Background())
		r := mpi.Irecv[byte](c.WithContext(ctx), nil, 1, 9)
		r.OnComplete(func(mpi.Status, error) { f() })
		cancel()
		panicOn(mpi.WaitAll(r))
	},
	"a nonblocking reduction": func(c *mpi.Comm, f func(), ready chan<- struct{}) {
		r := mpi.IallreduceFunc(c, []int{1}, []int{0}, func(int, int) int { f(); return 0 })
		close(ready)
		<-r.Done()
		panicOn(mpi.WaitAll(r))
	},
	"cancel": func(c *mpi.Comm, f func(), ready chan<- struct{}) {
		close(ready)
		r, _ := mpi.NewRequest(c, f, nil)
		r.Cancel()
		_ = mpi.WaitAll(r)
	},
	"free in another request's wait": func(c *mpi.Comm, f func(), ready chan<- struct{}) {
		r, complete := mpi.NewRequest(c, nil, f)
		r.Free()
		mpi.Irecv[byte](c, nil, 1, 0).OnComplete(complete)
		close(ready)
		_, _ = mpi.Recv[byte](c, nil, 1, 9)
	},
}

func panicOn(err error) {
	if err != nil {
		panic(err)
	}
}

func TestUserCodeThatNeverReturnsFailsTheJob(t *testing.T) {
	for want, end := range map[string]func(c *mpi.Comm){
		"Abort with code 7":   func(c *mpi.Comm) { mpi.Abort(c, 7) },
		"ended its goroutine": func(*mpi.Comm) { runtime.Goexit() },
		"ouch":                func(*mpi.Comm) { panic("ouch") },
	} {
		for place, run := range userCode {
			t.Run(want+" in "+place, func(t *testing.T) {
				ready, result := make(chan struct{}), make(chan error, 1)
				go func() {
					result <- mpi.Run(2, func(c *mpi.Comm) error {
						if c.Rank() == 0 {
							run(c, func() { end(c) }, ready)
							return nil
						}
						<-ready
						if strings.Contains(place, "reduction") {
							_ = mpi.WaitAll(mpi.IallreduceFunc(c, []int{1}, []int{0}, func(int, int) int { return 0 }))
						}
						_ = mpi.Send[byte](c, nil, 0, 0)
						_, err := mpi.Recv[byte](c, nil, 0, 9) // until the job fails
						return err
					})
				}()
				select {
				case err := <-result:
					if failure, ok := errors.AsType[*mpi.RankError](err); !ok || failure.Rank != 0 || !strings.Contains(err.Error(), want) {
						t.Errorf("got %v", err)
					}
				case <-time.After(time.Minute):
					t.Fatal("Run has not returned")
				}
			})
		}
	}
}
