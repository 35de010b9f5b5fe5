package hang_test

import (
	"context"
	"regexp"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
)

func TestRunReportsAndGoesOn(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	reports, report := make(chan string, 100), ""
	err := mpi.RunContext(ctx, 2, func(c *mpi.Comm) error {
		if c.Rank() == 0 {
			go func() {
				report = <-reports
				_ = mpi.Send(c, []byte{0}, 1, 4) // a failure would leave rank 1 to the deadline
			}()
		} else if _, err := mpi.Recv(c, []byte{0}, 0, 4); err != nil {
			return err
		}
		return mpi.Barrier(c)
	}, mpi.OnStuck(50*time.Millisecond, func(report string) { reports <- report }))
	if err != nil {
		t.Fatal(err)
	}
	want := regexp.MustCompile(`^rank 0: blocked \S+ in Barrier at \S+/run_test.go:25
    waiting for rank 1, on world
rank 1: blocked \S+ in Recv at \S+/run_test.go:22
    receiving from rank 0, tag 4, on world
wait cycle: rank 0 in Barrier -> rank 1 in Recv -> rank 0
$`)
	if !want.MatchString(report) {
		t.Error(report)
	}
}
