package check

import (
	"context"
	"errors"
	"slices"
	"sync"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/request"
)

// A tracker remembers where each request that may still leak was started, and which
// buffers it uses. Its lock is not held around calls to the pool, which can run hooks
// that start operations.
type tracker struct {
	pool *request.Pool

	mu            sync.Mutex
	entries       []*entry // oldest first
	pruneAt       int
	read, written *span // the entries' buffers
}

// An access is the program's memory that an operation uses.
type access struct{ reads, writes []byte }

type entry struct {
	*origin
	access
	request  request.Request
	ctx      context.Context // or nil
	canceled atomic.Bool
}

func (t *tracker) add(r request.Request, ctx context.Context, o *origin, a access) {
	e := &entry{origin: o, access: a, request: r, ctx: ctx}
	t.pool.After(r, func(_ request.Status, err error) { e.canceled.Store(errors.Is(err, fault.ErrCanceled)) })

	t.mu.Lock()
	t.entries = append(t.entries, e)
	t.index(e)
	if len(t.entries) < t.pruneAt {
		t.mu.Unlock()
		return
	}
	old := t.entries
	t.entries = nil
	t.mu.Unlock()

	old = slices.DeleteFunc(old, func(e *entry) bool { return e.canceled.Load() || null(t.pool, e.request) })
	t.mu.Lock()
	defer t.mu.Unlock()
	t.entries = append(old, t.entries...)
	t.pruneAt = 2*len(t.entries) + 64 // so each request is looked at about twice
	t.read, t.written = nil, nil
	for _, e := range t.entries {
		t.index(e)
	}
}

func (t *tracker) index(e *entry) {
	t.read, t.written = t.read.with(e.reads, e), t.written.with(e.writes, e)
}

// conflict returns an earlier request that still uses memory that a new operation
// writes, or still writes memory that it reads. It returns nil if there is none.
func (t *tracker) conflict(a access) *origin {
	var earlier []*entry
	t.mu.Lock()
	t.read = t.read.without(a.writes, &earlier)
	t.written = t.written.without(a.writes, &earlier).without(a.reads, &earlier)
	t.mu.Unlock()
	for _, e := range earlier {
		if !e.withdrawn() && t.pool.Borrowing(e.request) {
			return e.origin
		}
	}
	return nil
}

// withdrawn reports whether the request was canceled. It also looks at the context,
// whose end reaches its requests only a moment later.
func (e *entry) withdrawn() bool { return e.canceled.Load() || e.ctx != nil && e.ctx.Err() != nil }

// leaks returns the requests that the program has forgotten.
func (t *tracker) leaks() (origins []*origin) {
	t.mu.Lock()
	entries := slices.Clone(t.entries)
	t.mu.Unlock()
	for _, e := range entries {
		if !e.withdrawn() && t.pool.Neglected(e.request) {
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
