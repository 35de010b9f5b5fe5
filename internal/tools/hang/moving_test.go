package hang_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/internal/tools/hang"
	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestRanksThatExchangeAreInNoCycle(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, c *mpi.Comm) {
		stop := mpi.Request{}
		switch c.Rank() {
		case 0:
			stop = mpi.Irecv[byte](c, nil, 2, 0)
		case 2:
			for range 30 {
				if report := hang.Describe((*core.Comm)(c).Owner().Job()); strings.Contains(report, "wait cycle") {
					t.Fatal(report)
				}
			}
			if err := mpi.Send[byte](c, nil, 0, 0); err != nil {
				t.Fatal(err)
			}
			return
		}
		out, in := make([]byte, 8<<20), make([]byte, 8<<20)
		for out[0]|in[0] == 0 {
			if _, done, _ := stop.Test(); done && c.Rank() == 0 {
				out[0] = 1
			}
			if _, err := mpi.Sendrecv(c, out, 1-c.Rank(), 0, in, 1-c.Rank(), 0); err != nil {
				t.Fatal(err)
			}
		}
	}, mpitest.Processes(), mpitest.Tune("copy=pipeline"))
}

// Each case takes longer than the four seconds that make a deadlock, so they run at once.
func TestAWaitThatMayEndByItselfIsNoDeadlock(t *testing.T) {
	const long = 5 * time.Second
	expired := func(err error) error {
		if errors.Is(err, context.DeadlineExceeded) {
			return nil
		}
		return errors.Join(errors.New("the call did not expire"), err)
	}
	cases := map[string]func(ctx context.Context, c *mpi.Comm) error{
		"Recv": func(ctx context.Context, c *mpi.Comm) error {
			_, err := mpi.Recv[byte](c.WithContext(ctx), nil, 1, 0)
			return expired(err)
		},
		"Isendrecv": func(ctx context.Context, c *mpi.Comm) error {
			return expired(mpi.WaitAll(mpi.Isendrecv[byte](c.WithContext(ctx), nil, 1, 0, nil, 1, 0)))
		},
		"Barrier": func(ctx context.Context, c *mpi.Comm) error { return expired(mpi.Barrier(c.WithContext(ctx))) },
		"Barrier behind an Ibarrier": func(ctx context.Context, c *mpi.Comm) error {
			mpi.Ibarrier(c).Free()
			return expired(mpi.Barrier(c.WithContext(ctx)))
		},
		"a generalized request": func(ctx context.Context, c *mpi.Comm) error {
			r, complete := mpi.NewRequest(c, nil, nil)
			context.AfterFunc(ctx, func() { complete(mpi.Status{}, nil) })
			return mpi.WaitAll(r)
		},
	}
	results := map[string]chan error{}
	for name, wait := range cases {
		result := make(chan error, 1)
		results[name] = result
		go func() {
			limit, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			result <- mpi.RunContext(limit, 2, func(world *mpi.Comm) error {
				c, err := world.Dup()
				if err == nil && c.Rank() == 0 {
					ctx, cancel := context.WithTimeout(limit, long)
					defer cancel()
					err = wait(ctx, c)
				}
				return errors.Join(err, mpi.Barrier(world))
			}, mpi.Check())
		}()
	}
	for name, result := range results {
		if err := <-result; err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
