package ckpt

import (
	"io"
	"time"

	"github.com/shmrun/shmrun/internal/checkpoint"
	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// MarkerTag is the tag that ProbeInFlight reserves.
const MarkerTag = checkpoint.MarkerTag

func FS(fsys store.FS) Option { return Option{func(o *checkpoint.Options) { o.FS = fsys }} }

func Remarks(w io.Writer) Option { return Option{func(o *checkpoint.Options) { o.Remarks = w }} }

func Waits(stuckAfter, maxWait time.Duration) Option {
	return Option{func(o *checkpoint.Options) { o.StuckAfter, o.MaxWait = stuckAfter, maxWait }}
}

func LockWait(d time.Duration) Option { return Option{func(o *checkpoint.Options) { o.LockWait = d }} }

// AwaitWrite returns when the rank's part in the last checkpoint is over.
func (c *Checkpointer) AwaitWrite() { c.core().AwaitWrite() }

// ProbeInFlight is how a system MPI is searched for messages in flight.
func (c *Checkpointer) ProbeInFlight() (unsavable, err error) { return c.core().ProbeInFlight() }

// Durable returns the number of the last checkpoint that a request has been answered with.
func Durable(world *mpi.Comm) uint64 {
	generation, _ := (*core.Comm)(world).Owner().Job().Checkpoints().Answer(0)
	return generation
}

// AwaitBlocked waits until a rank reports that it is blocked in the named call, and
// returns the line that it gives. It returns "" if the job fails first.
func AwaitBlocked(world *mpi.Comm, rank int, call string) (site string) {
	j := (*core.Comm)(world).Owner().Job()
	for m := j.Member(rank); !j.Failed(); {
		seq := m.Ask()
		time.Sleep(time.Millisecond)
		report, _ := m.Answer(seq)
		for _, b := range report.Blocked {
			if b.Call == call && b.Site != "" {
				return b.Site
			}
		}
	}
	return ""
}
