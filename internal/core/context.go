package core

import (
	"context"
	"sync"
)

// WithContext returns the same communicator, for calls that end with ctx.
func (c *Comm) WithContext(ctx context.Context) *Comm {
	with := &Comm{communicator: c.communicator, given: ctx}
	if ctx.Done() != nil {
		with.ctx = ctx
	}
	with.merged = sync.OnceValue(func() context.Context { return mergedContext{c.rank.endOf(ctx), ctx} })
	return with
}

// Context returns a context that ends with WithContext's, if any, and with the rank.
func (c *Comm) Context() context.Context {
	if c.merged == nil {
		return c.rank.ctx
	}
	return c.merged()
}

// endOf returns a context that ends with ctx or with the rank. Both hold on to it
// until then, so there is only one for all the contexts that share a Done channel.
func (r *Rank) endOf(ctx context.Context) context.Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	done := ctx.Done()
	if end := r.ends[done]; end != nil {
		return end
	}
	end, cancel := context.WithCancelCause(ctx)
	if r.ctx.Err() != nil {
		cancel(context.Cause(r.ctx))
	}
	stop := context.AfterFunc(r.ctx, func() { cancel(context.Cause(r.ctx)) })
	context.AfterFunc(end, func() {
		stop()
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.ends, done)
	})
	r.ends[done] = end
	return end
}

// A mergedContext ends with one context, and has another's values.
type mergedContext struct {
	context.Context
	values context.Context
}

func (m mergedContext) Value(key any) any {
	// context.Cause looks up a private key that a cancelable context answers with itself.
	// Keep that answer, so that Cause reports this context's end.
	if m.Context.Value(key) == any(m.Context) {
		return m.Context
	}
	return m.values.Value(key)
}
