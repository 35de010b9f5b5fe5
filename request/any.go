package request

import (
	"slices"

	"github.com/shmrun/shmrun/internal/base/spare"
)

// WaitAny waits for one request that is not null, and returns its index and
// result. If all are null the index is Undefined. Requests that are complete take
// turns, so none starves. See mpi.WaitAny for its cost.
func WaitAny(rs ...Request) (int, Status, error) {
	p := firstPool(rs)
	if p == nil {
		return Undefined, empty, nil
	}
	if p.observer != nil {
		defer p.observer("WaitAny")()
	}
	p.Lock()
	defer p.Unlock()
	// Poll even if one is complete already, since the others' messages may have arrived.
	for p.poll(); ; p.await(rs, "WaitAny", true) {
		if index, status, done, err := p.collectAny("WaitAny", rs); done || err != nil {
			return index, status, err
		}
	}
}

// TestAny is WaitAny that reports false, and Undefined, instead of waiting.
func TestAny(rs ...Request) (index int, status Status, done bool, err error) {
	p := firstPool(rs)
	if p == nil {
		return Undefined, empty, true, nil
	}
	p.Try(func() bool {
		index, status, done, err = p.collectAny("TestAny", rs)
		return done
	})
	return index, status, done, err
}

// firstPool returns the pool of the first request that is not zero, or nil.
func firstPool(rs []Request) *Pool {
	if i := slices.IndexFunc(rs, func(r Request) bool { return r.slot != nil }); i >= 0 {
		return rs[i].slot.pool
	}
	return nil
}

// turns lists the complete requests that the last scan of a list did not return. The
// next calls return those without a scan, as long as each is still at its index. No
// request starves, because the turns run out and a scan picks the earliest completion.
type turns struct {
	list []turn
	next int
}

type turn struct {
	index int
	order uint64 // distinguishes the request from a later one at the same index
}

// collectAny takes the result of one of rs. It reports false if that must wait.
func (p *Pool) collectAny(call string, rs []Request) (index int, status Status, done bool, err error) {
	if index = p.nextTurn(rs); index == Undefined {
		if index, done, err = p.scan(call, rs); index == Undefined {
			return index, empty, done, err
		}
	}
	status, err = p.collect(rs[index])
	return index, status, true, err
}

// nextTurn returns the index of the request whose turn it is, or Undefined.
func (p *Pool) nextTurn(rs []Request) int {
	q := &p.turns
	if q.next == len(q.list) || q.list[q.next].index >= len(rs) {
		return Undefined
	}
	t := q.list[q.next]
	if r := rs[t.index]; r.slot == nil || r.slot.pool != p || !r.live() || r.slot.state != complete || r.slot.order != t.order {
		return Undefined
	}
	if q.next++; q.next == len(q.list) {
		*q = turns{list: spare.Emptied(q.list)}
	}
	return t.index
}

// scan returns the index of the request that completed first, and gives the other
// complete ones turns. If there is none it reports whether all are null.
func (p *Pool) scan(call string, rs []Request) (index int, null bool, _ error) {
	first, q := turn{index: Undefined}, &p.turns
	null, passed := true, false
	for i, r := range rs {
		switch s := r.slot; {
		case s == nil:
		case s.pool != p:
			return Undefined, false, p.errForeign(call, i)
		case s.gen != r.gen:
		case s.state != complete:
			null = false
		case first.index == Undefined:
			first = turn{i, s.order}
		default:
			if !passed { // only now, so that a Test in between leaves the turns alone
				*q, passed = turns{list: q.list[:0]}, true
			}
			t := turn{i, s.order}
			if t.order < first.order {
				t, first = first, t
			}
			q.list = append(q.list, t)
		}
	}
	return first.index, null, nil
}
