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

// A ledger remembers where the requests that may still leak came from. Its lock
// is not held around calls to the pool, which can run hooks that start operations.
type ledger struct {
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

func (l *ledger) add(r request.Request, ctx context.Context, o *origin, a access) {
	e := &entry{origin: o, access: a, request: r, ctx: ctx}
	l.pool.After(r, func(_ request.Status, err error) { e.canceled.Store(errors.Is(err, fault.ErrCanceled)) })

	l.mu.Lock()
	l.entries = append(l.entries, e)
	l.index(e)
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
	l.read, l.written = nil, nil
	for _, e := range l.entries {
		l.index(e)
	}
}

func (l *ledger) index(e *entry) {
	l.read, l.written = l.read.with(e.reads, e), l.written.with(e.writes, e)
}

// conflict returns a request that still has memory that a new operation writes, or
// still writes memory that it reads, or else nil.
func (l *ledger) conflict(a access) *origin {
	var earlier []*entry
	l.mu.Lock()
	l.read = l.read.without(a.writes, &earlier)
	l.written = l.written.without(a.writes, &earlier).without(a.reads, &earlier)
	l.mu.Unlock()
	for _, e := range earlier {
		if !e.withdrawn() && l.pool.Borrowing(e.request) {
			return e.origin
		}
	}
	return nil
}

// withdrawn allows for a context, whose end reaches its requests a moment later.
func (e *entry) withdrawn() bool { return e.canceled.Load() || e.ctx != nil && e.ctx.Err() != nil }

// leaks returns the requests that the program has forgotten.
func (l *ledger) leaks() (origins []*origin) {
	l.mu.Lock()
	entries := slices.Clone(l.entries)
	l.mu.Unlock()
	for _, e := range entries {
		if !e.withdrawn() && l.pool.Neglected(e.request) {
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
