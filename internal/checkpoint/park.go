package checkpoint

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/tools/hang"
)

// errSaving is the one reason for giving up a cut that draws no warning.
var errSaving = errors.New("a rank is in Save, which will answer the request")

// park waits at an armed Point for the decision, and reports whether it is to cut.
func (c *Checkpointer) park(point uint64) (cut bool, _ error) {
	c.AwaitWrite()
	armed := job.Armed.At(point)
	// order(park): each rank stores, then looks at the others, so the last sees all.
	c.status.Parked.Store(point)

	var overdue atomic.Error
	began := time.Now()
	stop := c.watch(func() bool { return c.lowestParked(point) }, func() {
		overdue.Store(fmt.Errorf("after %v, not every rank had reached call %d of Point:\n%s",
			time.Since(began).Round(time.Millisecond), point, strings.TrimSpace(hang.Describe(c.job()))))
	})
	var obstacle error
	err := c.self.Engine.Park("Point", func() bool {
		var all bool
		if all, obstacle = c.allParked(point); !all && obstacle == nil {
			obstacle = overdue.Load()
		}
		// In a failed job, a rank that has left deserves no warning: Park is about to fail.
		return all || obstacle != nil && !c.job().Failed() || c.shared.Plan() != armed
	})
	stop()

	switch {
	case err != nil:
		return false, err
	case obstacle == nil:
		c.shared.Decide(armed, job.Cutting.At(point))
	case errors.Is(obstacle, errSaving):
		c.shared.Decide(armed, job.Idle.At(0))
	case c.shared.Decide(armed, job.Writing.At(0)):
		lastRequest, _ := c.shared.Take()
		c.warn("no checkpoint was taken", obstacle)
		c.shared.Serve(lastRequest, 0)
		c.shared.Enter(job.Idle)
	}
	return c.shared.Plan() == job.Cutting.At(point), nil
}

// allParked reports whether all ranks have parked at a Point, or else why one never
// will.
func (c *Checkpointer) allParked(point uint64) (all bool, obstacle error) {
	all = true
	for rank := range c.shared.Ranks {
		switch a := &c.shared.Ranks[rank]; {
		case a.Saves.Load() > c.status.Saves.Load():
			return false, errSaving
		case a.Left.Load():
			return false, fmt.Errorf("rank %d waited at call %d of Point, but rank %d finished or called Close after %d",
				c.rank, point, rank, a.Points.Load())
		case a.Parked.Load() != point:
			all = false
		}
	}
	return all, nil
}

// watch calls giveUp and wakes this rank once ourTurn is true and either all ranks
// have slept for StuckAfter or MaxWait has passed. It polls on a goroutine of its own,
// so that the parked rank itself can sleep and count as blocked.
func (c *Checkpointer) watch(ourTurn func() bool, giveUp func()) (stop func()) {
	const polls = 4 // in each StuckAfter
	done, began := make(chan struct{}), time.Now()
	var watcher sync.WaitGroup
	watcher.Go(func() {
		ticks := time.Tick(c.opt.StuckAfter / polls)
		var last uint64
		for still := 0; still < polls && time.Since(began) < c.opt.MaxWait || !ourTurn(); {
			select {
			case <-done:
				return
			case <-ticks:
			}
			sleeps := c.sleepCount()
			if still++; sleeps == 0 || sleeps != last {
				last, still = sleeps, 0
			}
		}
		giveUp()
		c.self.Engine.Member().Notify()
	})
	return func() {
		close(done)
		watcher.Wait()
		// Ranks that are merely slow get their checkpoint in the end.
		if time.Since(began) > c.opt.MaxWait/2 {
			c.opt.MaxWait *= 2
		}
	}
}

// lowestParked reports whether no lower rank has parked at a Point.
func (c *Checkpointer) lowestParked(point uint64) bool {
	for rank := range c.rank {
		if c.shared.Ranks[rank].Parked.Load() == point {
			return false
		}
	}
	return true
}

// sleepCount adds up how often each rank has gone to sleep, so it stays the same only
// if none wakes. It is zero unless every rank is asleep or has finished.
func (c *Checkpointer) sleepCount() (sum uint64) {
	for rank := range c.shared.Ranks {
		m := c.job().Member(rank)
		sleeping, sleeps := m.Sleeping()
		if !sleeping && m.State() != job.Finished {
			return 0
		}
		sum += sleeps
	}
	return sum
}
