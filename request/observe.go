package request

// Observe has begin called as each wait starts, with the name of the call, and
// what it returns as the wait ends. It must precede the pool's first use.
func (p *Pool) Observe(begin func(call string) (end func())) { p.observer = begin }

// Waiting tells the observer, if any, of a wait that another package makes.
func (p *Pool) Waiting(call string) (end func()) {
	if p.observer == nil {
		return func() {}
	}
	return p.observer(call)
}

// Neglected reports whether r's result is still to be taken, and nobody waits
// for it, by a call or on its Done channel. It takes the lock.
func (p *Pool) Neglected(r Request) (is bool) {
	r.locked(func(_ *Pool, s *Slot) { is = !s.disowned && len(s.waiters) == 0 && s.done == nil })
	return is
}
