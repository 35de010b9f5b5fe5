package request

import "github.com/shmrun/shmrun/internal/progress"

// Begin returns a pending request and the function that completes it, of whose
// calls only the first counts. Both take the lock.
func (p *Pool) Begin(spec progress.General) (Request, func(Status, error)) {
	g := &spec
	p.Lock()
	defer p.Unlock()
	s := p.Get()
	s.general = g
	if g.Background {
		p.attend(s)
	}
	if g.Abortable {
		p.abortable[s] = struct{}{}
		p.Abort(p.failure)
	}
	return s.Request(), func(status Status, err error) {
		p.Lock()
		defer p.Unlock()
		if s.general == g && s.state == pending {
			delete(p.abortable, s)
			p.Complete(s, status, err)
		}
	}
}

// Abort fails every abortable request, now and in future, unless err is nil.
func (p *Pool) Abort(err error) {
	if p.failure = err; err == nil {
		return
	}
	for s := range p.abortable {
		p.cancel(s)
		p.Complete(s, empty, err)
	}
	clear(p.abortable)
}
