package check

import (
	"context"
	"errors"
	"slices"
	"sync"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/fault"
	"github.com/shmrun/shmrun/request"
)

// A ledger remembers where the requests that may still leak came from. Its lock
// is not held around calls to the pool, which can run hooks that start operations.
type ledger struct {
	pool *request.Pool

	mu      sync.Mutex
	entries []*entry // oldest first
	pruneAt int
}

type entry struct {
	*origin
	request  request.Request
	ctx      context.Context // or nil
	canceled atomic.Bool
}

func (l *ledger) add(r request.Request, ctx context.Context, o *origin) {
	e := &entry{origin: o, request: r, ctx: ctx}
	l.pool.After(r, func(_ request.Status, err error) { e.canceled.Store(errors.Is(err, fault.ErrCanceled)) })

	l.mu.Lock()
	l.entries = append(l.entries, e)
	if len(l.entries) < l.pruneAt {
		l.mu.Unlock()
		return
	}
	old := l.entries
	l.entries = nil
	l.mu.Unlock()

	old = slices.DeleteFunc(old, func(e *entry) bool { return e.canceled.Load() || null(l.pool, e.request) })
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(old, l.entries...)
	l.pruneAt = 2*len(l.entries) + 64 // so each request is looked at about twice
}

// leaks returns the requests that the program has forgotten.
func (l *ledger) leaks() (origins []*origin) {
	l.mu.Lock()
	entries := slices.Clone(l.entries)
	l.mu.Unlock()
	for _, e := range entries {
		// A context's end reaches its requests a moment later.
		canceled := e.canceled.Load() || e.ctx != nil && e.ctx.Err() != nil
		if !canceled && l.pool.Neglected(e.request) {
			origins = append(origins, e.origin)
		}
	}
	return origins
}

func null(pool *request.Pool, r request.Request) bool {
	pool.Lock()
	defer pool.Unlock()
	return pool.Null(r)
}
