//go:build linux

package pml_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

// stop returns when the process has stopped.
func stop(t testing.TB, pid int) {
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	for {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if must(t, err); bytes.Contains(stat, []byte(") T ")) {
			return
		}
		runtime.Gosched()
	}
}

func TestAContextEndsSendsToAStoppedRank(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
		large, pid := make([]byte, 1<<20), []int{os.Getpid()}
		if c.Rank() == 1 {
			must(t, mpi.Send(c, pid, 0, 0))
			_, err := mpi.Probe[byte](c, 0, 1)
			must(t, err)
			posted := mpi.Irecv(c, large, 0, 2)
			must(t, mpi.Send[byte](c, nil, 0, 0))
			status, err := posted.Wait()
			if must(t, err); status.Count != 1 {
				t.Errorf("the posted receive got a withdrawn message: %+v", status)
			}
			if status, found, _ := mpi.Iprobe[byte](c, 0, mpi.AnyTag); found {
				t.Errorf("a withdrawn message is left: %+v", status)
			}
			return
		}
		_, err := mpi.Recv(c, pid, 1, 0)
		must(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		rs := []mpi.Request{mpi.Isend(c.WithContext(ctx), large, 1, 1)} // which rank 1 has read before it stops
		_, err = mpi.Recv[byte](c, nil, 1, 0)
		must(t, err)
		stop(t, pid[0])
		for range 2000 { // more than a ring holds
			rs = append(rs, mpi.Issend[byte](c.WithContext(ctx), nil, 1, 2))
		}
		cancel()
		for _, r := range rs {
			if _, err := r.Wait(); !errors.Is(err, mpi.ErrCanceled) {
				t.Fatalf("got %v", err)
			}
		}
		ctx, cancel = context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if err := mpi.Send(c.WithContext(ctx), large, 1, 2); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		must(t, syscall.Kill(pid[0], syscall.SIGCONT))
		must(t, mpi.Send(c, large[:1], 1, 2))
	}, mpitest.Processes())
}

func TestMessagesToAFreedCommunicatorAreDropped(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		for round := range 300 { // many times the budget
			c, err := world.Dup()
			must(t, err)
			early, got := round%2 == 0, []int{-1}
			var rs []mpi.Request
			send := func() {
				for _, size := range []int{8000, 1 << 20} {
					buf := make([]byte, size)
					rs = append(rs, mpi.Isend(c, buf, 1, 0), mpi.Isend(c, buf, 0, 0))
				}
				rs = append(rs, mpi.Isend(c, []int{round}, 1, 1))
			}
			if c.Rank() == 0 && early {
				send()
			} else if c.Rank() == 1 {
				rs = append(rs, mpi.Irecv(c, got, 0, 1))
			}
			if must(t, mpi.Barrier(world)); c.Rank() == 1 {
				must(t, c.Free())
			}
			if must(t, mpi.Barrier(world)); c.Rank() == 0 {
				if !early {
					send()
				}
				if err := mpi.Ssend[byte](c, nil, 1, 0); !errors.Is(err, mpi.ErrPeerDone) || !strings.Contains(err.Error(), "has freed") {
					t.Fatalf("Ssend returned %v", err)
				}
				must(t, c.Free())
			}
			if must(t, mpi.WaitAll(rs...)); world.Rank() == 1 && got[0] != round {
				t.Fatalf("round %d: the receive posted before Free got %d", round, got[0])
			}
		}
		if world.Rank() == 0 { // only an eager send can complete with no receive
			must(t, mpi.Send(world, make([]byte, 8000), 1, 0))
		}
		must(t, mpi.Barrier(world))
	}, mpitest.Tune("budget=256K"))
}

func TestCheckReportsAMessageToAFreedCommunicator(t *testing.T) {
	for name, send := range map[string]func(*mpi.Comm, []byte, int, int) error{"Send": mpi.Send[byte], "Bsend": mpi.Bsend[byte]} {
		err := mpi.Run(2, func(world *mpi.Comm) error {
			c, err := world.Dup()
			if err == nil && c.Rank() == 0 {
				_ = send(c, make([]byte, 8000), 1, 0) // the check must not depend on it
			}
			return errors.Join(err, c.Free(), mpi.Barrier(world))
		}, mpi.Check())
		if err == nil || !strings.Contains(err.Error(), "message never received: "+name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
