package pml

import (
	"context"

	"github.com/shmrun/shmrun/internal/base/intrusive"
)

// A contextWatch serves operations that began one after another with the same context.
// They share one context.AfterFunc, so the context's end costs one goroutine however
// many they are.
type contextWatch struct {
	done <-chan struct{} // tells the context from others
	ops  intrusive.List[op]
	stop func() bool
}

// watchContext arranges for o to be withdrawn when its context ends.
func (e *Engine) watchContext(o *op) {
	if o.phase == idle {
		return
	}
	if e.ctxWatch == nil || e.ctxWatch.done != o.Ctx.Done() {
		c := &contextWatch{done: o.Ctx.Done()}
		c.stop = context.AfterFunc(o.Ctx, func() { e.expire(c) })
		e.ctxWatch = c
	}
	o.ctxWatch = e.ctxWatch
	o.ctxWatch.ops.Push(&o.inCtxWatch)
}

func (e *Engine) expire(c *contextWatch) {
	e.pool.Lock()
	defer e.pool.Unlock()
	e.closeWatch(c)
	for o := range c.ops.All {
		e.withdraw(o, o.Canceled())
	}
}

// unwatchContext undoes watchContext.
func (e *Engine) unwatchContext(o *op) {
	c := o.ctxWatch
	o.inCtxWatch.Unlink()
	if o.ctxWatch, o.inCtxWatch = nil, (intrusive.Link[op]{Item: o}); c.ops.Empty() {
		c.stop()
		e.closeWatch(c)
	}
}

// closeWatch keeps later operations from joining a watch that has ended.
func (e *Engine) closeWatch(c *contextWatch) {
	if e.ctxWatch == c {
		e.ctxWatch = nil
	}
}
