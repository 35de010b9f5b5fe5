package ckpt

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

// errSaving is the reason to put off a cut that no one need hear of.
var errSaving = errors.New("a rank is in Save, which will answer the request")

// park waits at an armed Point for the decision, and reports whether it is to cut.
func (c *Checkpointer) park(point uint64) (cut bool, _ error) {
	c.awaitWrite()
	armed := job.Armed.At(point)
	// order(park): each rank stores, then looks at the others, so the last sees all.
	c.self.Parked.Store(point)

	var overdue atomic.Error
	began := time.Now()
	stop := c.watch(func() bool { return c.lowestParked(point) }, func() {
		overdue.Store(fmt.Errorf("after %v, not every rank had reached call %d of Point:\n%s",
			time.Since(began).Round(time.Millisecond), point, strings.TrimSpace(hang.Describe(c.job()))))
	})
	var obstacle error
	err := c.host.Engine.Park("Point", func() bool {
		var all bool
		if all, obstacle = c.census(point); !all && obstacle == nil {
			obstacle = overdue.Load()
		}
		// A rank that leaves a failed job is no obstacle to report. Park is about to fail.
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
		ticket, _ := c.shared.Take()
		c.warn("no checkpoint was taken", obstacle)
		c.shared.Serve(ticket, 0)
		c.shared.Enter(job.Idle)
	}
	return c.shared.Plan() == job.Cutting.At(point), nil
}

// census reports whether all ranks have parked, or else why one never will.
func (c *Checkpointer) census(point uint64) (all bool, obstacle error) {
	all = true
	for rank := range c.shared.Ranks {
		switch a := &c.shared.Ranks[rank]; {
		case a.Saves.Load() > c.self.Saves.Load():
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

// watch calls giveUp, and wakes the rank, once the others are stuck or too slow and
// it is this rank's turn to say so. It looks on from a goroutine of its own, so that
// parked ranks can be seen to sleep.
func (c *Checkpointer) watch(ourTurn func() bool, giveUp func()) (stop func()) {
	const looks = 4 // in stuckAfter
	done, began := make(chan struct{}), time.Now()
	var watcher sync.WaitGroup
	watcher.Go(func() {
		ticker := time.NewTicker(c.opt.stuckAfter / looks)
		defer ticker.Stop()
		var last uint64
		for still := 0; still < looks && time.Since(began) < c.opt.patience || !ourTurn(); {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			naps := c.naps()
			if still++; naps == 0 || naps != last {
				last, still = naps, 0
			}
		}
		giveUp()
		c.host.Engine.Member().Notify()
	})
	return func() {
		close(done)
		watcher.Wait()
		// Ranks that are merely slow get their checkpoint in the end.
		if time.Since(began) > c.opt.patience/2 {
			c.opt.patience *= 2
		}
	}
}

func (c *Checkpointer) lowestParked(point uint64) bool {
	for rank := range c.rank {
		if c.shared.Ranks[rank].Parked.Load() == point {
			return false
		}
	}
	return true
}

// naps is zero unless every rank sleeps or has finished, and stays the same only if none wakes.
func (c *Checkpointer) naps() (sum uint64) {
	for rank := range c.shared.Ranks {
		m := c.job().Member(rank)
		sleeping, naps := m.Sleeping()
		if !sleeping && m.State() != job.Finished {
			return 0
		}
		sum += naps
	}
	return sum
}
