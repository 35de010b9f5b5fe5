package pml

import (
	"math"
	"time"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/host"
	"github.com/shmrun/shmrun/internal/job"
)

// A home is the CPU that a waiting rank goes back to, in a job that covers all
// the CPUs evenly. Ranks that yield look equally busy wherever they are, so the
// kernel is slow to undo a split of five and three, and every step of the job
// then takes a switch longer. Unlike pinning, a visit leaves the kernel free to
// move a rank that computes.
type home struct {
	cpu  int
	next atomic.Duration // when to look again
}

const (
	visitEvery = 2 * time.Millisecond
	// A long yield means that something computes here, and the kernel knows best.
	avoidFor = 20 * time.Millisecond
)

func (h *home) init(self *job.Member) {
	j, cpus := self.Job(), host.Allowed()
	if n := len(cpus); j.InProcess() || n < 2 || n != j.Config.CPUs || j.Config.Ranks%n != 0 {
		h.cpu = -1
		h.next.Store(math.MaxInt64)
		return
	}
	h.cpu = cpus[self.Rank()*len(cpus)/j.Config.Ranks]
}

func (h *home) visit(now time.Duration) {
	if now >= h.next.Load() {
		h.next.Store(now + visitEvery)
		host.MoveTo(h.cpu)
	}
}

func (h *home) avoid(from time.Duration) {
	if h.cpu >= 0 {
		h.next.Store(from + avoidFor)
	}
}
