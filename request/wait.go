package request

import (
	"fmt"

	"github.com/shmrun/shmrun/internal/base/fault"
)

// WaitAll waits for every request, even if some fail. Its error joins theirs,
// each with its index.
func WaitAll(rs ...Request) error { return waitAll("WaitAll", nil, rs) }

// WaitStatuses is WaitAll that also stores each request's status in sts, which
// is at least as long as rs.
func WaitStatuses(sts []Status, rs ...Request) error {
	if len(sts) < len(rs) {
		return fmt.Errorf("mpi: WaitStatuses: %w: room for %d statuses, but %d requests", fault.ErrArgument, len(sts), len(rs))
	}
	return waitAll("WaitStatuses", sts, rs)
}

func waitAll(call string, sts []Status, rs []Request) error {
	p, err := poolOf(call, rs)
	if p == nil {
		for i := range min(len(sts), len(rs)) {
			sts[i] = empty
		}
		return err
	}
	if p.observer != nil {
		defer p.observer(call)()
	}
	p.Lock()
	p.await(rs, call, false)
	err = p.collectAll(sts, rs)
	p.Unlock()
	return err
}

// TestAll reports whether every request is complete, and if so returns what
// WaitAll would. If not, it changes none of them.
func TestAll(rs ...Request) (bool, error) {
	p, err := poolOf("TestAll", rs)
	if p == nil {
		return err == nil, err
	}
	done := p.Try(func() bool {
		for _, r := range rs {
			if r.live() && r.slot.state != complete {
				return false
			}
		}
		err = p.collectAll(nil, rs)
		return true
	})
	return done, err
}

// WaitSome waits for one request that is not null, and returns the indices and
// statuses of all that are then complete, so that none starves. If all are null
// it returns none. Its error is as WaitAll's.
func WaitSome(rs ...Request) ([]int, []Status, error) {
	p, err := poolOf("WaitSome", rs)
	if p == nil {
		return nil, nil, err
	}
	defer p.Waiting("WaitSome")()
	p.Lock()
	defer p.Unlock()
	for p.poll(); ; p.await(rs, "WaitSome", true) {
		if !allPending(rs) {
			return p.collectSome(rs)
		}
	}
}

// TestSome is WaitSome that returns none instead of waiting.
func TestSome(rs ...Request) (indices []int, sts []Status, err error) {
	p, err := poolOf("TestSome", rs)
	if p == nil {
		return nil, nil, err
	}
	p.Try(func() bool {
		indices, sts, err = p.collectSome(rs)
		return len(indices) > 0
	})
	return indices, sts, err
}

// Try makes one turn of progress and then calls attempt, under the lock, as a
// test does. It takes the lock.
func (p *Pool) Try(attempt func() bool) bool {
	p.Lock()
	moved := p.poll()
	ok := attempt()
	yield := !ok && !moved && p.driver.Missed()
	p.Unlock()
	if yield {
		p.driver.Yield()
	}
	return ok
}

// poolOf returns the pool of the requests, or nil if all are zero.
func poolOf(call string, rs []Request) (*Pool, error) {
	var p *Pool
	for i, r := range rs {
		switch {
		case r.slot == nil:
		case p == nil:
			p = r.slot.pool
		case p != r.slot.pool:
			return nil, p.errForeign(call, i)
		}
	}
	return p, nil
}

func (p *Pool) errForeign(call string, i int) error {
	return fault.New(fault.ErrArgument, p.rank, call, "request %d belongs to another rank or job", i)
}

// allPending reports whether some of rs are pending, and the rest null.
func allPending(rs []Request) (is bool) {
	for _, r := range rs {
		if r.live() {
			if r.slot.state == complete {
				return false
			}
			is = true
		}
	}
	return is
}

func (p *Pool) collectAll(sts []Status, rs []Request) error {
	var failed failures
	for i, r := range rs {
		var status Status
		if s := r.slot; r.live() && s.state == complete && s.err == nil && s.general == nil && !s.surplus {
			status = s.status
			p.putResident(s)
		} else {
			var err error
			status, err = p.Await(r, "WaitAll") // waits only if a hook was added meanwhile
			failed.note(i, err)
		}
		if sts != nil {
			sts[i] = status
		}
	}
	return failed.join()
}

func (p *Pool) collectSome(rs []Request) (indices []int, sts []Status, _ error) {
	var failed failures
	for i, r := range rs {
		if r.live() && r.slot.state == complete {
			status, err := p.collect(r)
			indices, sts = append(indices, i), append(sts, status)
			failed.note(i, err)
		}
	}
	return indices, sts, failed.join()
}
