package portable

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

// Without preemption, a loop that fails this test also keeps the timeout from firing.
// "make test-wasm" therefore sets a deadline from outside the process.
func TestALoopThatPollsLetsTimersAndIORun(t *testing.T) {
	polls := map[string]func(*mpi.Comm, *mpi.Request) (bool, error){
		"Test":    func(_ *mpi.Comm, r *mpi.Request) (bool, error) { _, done, err := r.Test(); return done, err },
		"TestAll": func(_ *mpi.Comm, r *mpi.Request) (bool, error) { return mpi.TestAll(*r) },
		"TestAny": func(_ *mpi.Comm, r *mpi.Request) (bool, error) {
			_, _, done, err := mpi.TestAny(*r)
			return done, err
		},
		"TestSome": func(_ *mpi.Comm, r *mpi.Request) (bool, error) {
			done, _, err := mpi.TestSome(*r)
			return len(done) > 0, err
		},
		"Iprobe": func(c *mpi.Comm, r *mpi.Request) (bool, error) {
			_, found, err := mpi.Iprobe[byte](c, 0, 1)
			if found {
				_, err = r.Wait()
			}
			return found, err
		},
	}
	for name, poll := range polls {
		t.Run(name, func(t *testing.T) {
			mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
				if world.Rank() == 0 {
					<-time.After(time.Millisecond)
					check(t, os.WriteFile(filepath.Join(t.TempDir(), "file"), []byte("text"), 0o600))
					for rank := 1; rank < world.Size(); rank++ {
						check(t, mpi.Send[byte](world, nil, rank, 0))
						check(t, mpi.Send[byte](world, nil, rank, 1))
					}
					return
				}
				r := mpi.Irecv[byte](world, nil, 0, 0)
				for done := false; !done; {
					var err error
					done, err = poll(world, &r)
					check(t, err)
					for began := time.Now(); time.Since(began) < 20*time.Microsecond; { // work between the polls
					}
				}
				_, err := mpi.Recv[byte](world, nil, 0, 1)
				check(t, err)
			})
		})
	}
}

func TestRanksThatKeepTalkingLetIORun(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		written := make(chan error, 1)
		go func() { written <- os.WriteFile(filepath.Join(t.TempDir(), "file"), []byte("text"), 0o600) }()
		for done := []int{0}; done[0] < world.Size(); {
			check(t, mpi.Allreduce(world, []int{len(written)}, done, mpi.Sum))
		}
		check(t, <-written)
	})
}
