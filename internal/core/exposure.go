package core

import (
	"slices"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/core/rma"
	"github.com/shmrun/shmrun/request"
)

// These calls open and end the epochs that name their peers. A post and a complete are each an
// empty message.

// signal starts to send or receive the empty message of a post or a complete.
func (w *Window) signal(name string, class call.Class, peer, tag int) Request {
	return w.comm.rank.base.Start(w.comm.describe(class, w.comm.message(name, Buffer{Type: datatype.Of[byte]()}, peer, tag)))
}

// awaitSignals waits for what signal has started.
func (w *Window) awaitSignals(name string, signals []Request) error {
	return w.route(name, request.Undefined, func() error {
		for _, r := range signals {
			if _, err := w.comm.rank.Pool.WaitIn(r, name); err != nil {
				return err
			}
		}
		return nil
	})
}

// Post opens an exposure epoch to some origins.
func (w *Window) Post(name string, origins []int) error {
	e := w.epochs
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.exposed {
		return w.misuse(name, overlappingEpochs, "a post has opened one already")
	}
	e.exposed = true
	return w.route(name, request.Undefined, func() error {
		for _, origin := range origins {
			e.origins = append(e.origins, w.signal(name, call.ClassRecv, origin, rma.CompleteTag))
			w.signal(name, call.ClassSend, origin, rma.PostTag).Free()
		}
		return nil
	})
}

// Start opens an access epoch to some targets, and returns when each has posted.
func (w *Window) Start(name string, targets []int) error {
	if err := w.begin(name, byStart, grant{open: true}, targets...); err != nil {
		return err
	}
	posts := make([]Request, len(targets))
	for i, target := range targets {
		posts[i] = w.signal(name, call.ClassRecv, target, rma.PostTag)
	}
	return w.awaitSignals(name, posts)
}

// Complete ends what Start began.
func (w *Window) Complete(name string) error {
	had, ok := w.epochs.end(byStart, 0, w.comm.Size(), nil)
	if !ok {
		return w.misuse(name, noEpochToEnd, "no start has opened one")
	}
	return w.route(name, request.Undefined, func() error {
		for target, g := range had {
			if g.open {
				w.signal(name, call.ClassSend, target, rma.CompleteTag).Free()
			}
		}
		return nil
	})
}

// EndExposure ends what Post began, once every origin has called Complete. Unless it is to wait
// for that, it reports whether they had.
func (w *Window) EndExposure(name string, wait bool) (ended bool, err error) {
	e := w.epochs
	e.mu.Lock()
	exposed, origins := e.exposed, slices.Clone(e.origins)
	e.mu.Unlock()
	switch {
	case !exposed:
		return false, w.misuse(name, noEpochToEnd, "no post has opened one")
	case wait:
		ended, err = true, w.awaitSignals(name, origins)
	default:
		ended, err = request.TestAll(origins...)
	}
	if ended {
		e.mu.Lock()
		e.exposed, e.origins = false, nil
		e.mu.Unlock()
	}
	return ended, err
}
