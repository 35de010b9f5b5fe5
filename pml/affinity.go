package pml

import (
	"time"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/job"
)

// A home is the CPU that a waiting rank goes back to, in a job that has the same
// number of ranks, two or more, for every CPU. Ranks that yield look equally busy
// wherever they are, so the kernel is slow to undo a split of five and three, and
// every step of the job then takes a switch longer. Unlike pinning, a visit leaves
// the kernel free to move a rank that computes.
type preferredCPU struct {
	cpus []int // nil if the job has no homes
	rank int
	next atomic.Duration // when to look again
}

const (
	moveEvery = 2 * time.Millisecond
	// A long yield means that something computes here, and the kernel knows best.
	avoidFor = 20 * time.Millisecond
)

func (c *preferredCPU) init(self *job.Member) {
	j, cpus := self.Job(), host.Allowed()
	if n := len(cpus); !j.InProcess() && n > 1 && n == j.Config.CPUs && j.Crowded() && j.Config.Ranks%n == 0 {
		c.cpus, c.rank = cpus, self.Rank()
	}
}

func (c *preferredCPU) moveBack(j *job.Job, now time.Duration) {
	if c.cpus == nil || now < c.next.Load() {
		return
	}
	c.next.Store(now + moveEvery)
	// While many sleep, the homes of the rest may be anything but even.
	if 4*j.Active() >= 3*j.Config.Ranks {
		// Neighbours apart, so that a rank can be running when its message is sent.
		host.MoveTo(c.cpus[c.rank%len(c.cpus)])
	}
}

func (c *preferredCPU) avoid(from time.Duration) { c.next.Store(from + avoidFor) }
