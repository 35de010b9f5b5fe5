package pml

import "context"

// A cohort is operations that began one after another with the same context. They
// share one watch on it, so that its end costs one goroutine however many they are.
type cohort struct {
	done <-chan struct{} // tells the context from others
	ops  list[op]
	stop func() bool
}

// watchContext has the end of o's context withdraw it.
func (e *Engine) watchContext(o *op) {
	if o.phase == idle {
		return
	}
	if e.cohort == nil || e.cohort.done != o.Ctx.Done() {
		c := &cohort{done: o.Ctx.Done()}
		c.stop = context.AfterFunc(o.Ctx, func() { e.expire(c) })
		e.cohort = c
	}
	o.cohort = e.cohort
	o.cohort.ops.push(&o.inCohort)
}

func (e *Engine) expire(c *cohort) {
	e.pool.Lock()
	defer e.pool.Unlock()
	e.closeCohort(c)
	for o := range c.ops.items {
		e.withdraw(o, o.Canceled())
	}
}

// unwatchContext undoes watchContext.
func (e *Engine) unwatchContext(o *op) {
	c := o.cohort
	o.inCohort.unlink()
	if o.cohort, o.inCohort = nil, (link[op]{item: o}); c.ops.head.next == &c.ops.head {
		c.stop()
		e.closeCohort(c)
	}
}

// closeCohort keeps later operations out of a cohort whose context is no longer watched.
func (e *Engine) closeCohort(c *cohort) {
	if e.cohort == c {
		e.cohort = nil
	}
}
