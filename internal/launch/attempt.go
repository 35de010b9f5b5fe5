package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/join"
)

// An attempt is one run of the job, on one segment.
type attempt struct {
	*launcher
	job      *job.Job
	lifeline lifeline
	listing  *os.File
	ticket   string

	relaying     context.Context
	stopRelaying context.CancelFunc

	ranks   []*rank    // those started so far
	running int        // those of them that are not over
	exits   chan *rank // a process of the rank has ended
	early   *rank      // the first to exit 0 without joining
	stopped bool       // a rank has stopped after a checkpoint

	verdict        *Error           // the first cause; nil while all is well
	signal         syscall.Signal   // the first that we were sent to end the job
	cutShort       bool             // the timeout passed or the context ended
	termAt, killAt <-chan time.Time // nil unless due
	reprieve       reprieve
}

func (l *launcher) newAttempt() (a *attempt, err error) {
	a = &attempt{launcher: l, exits: make(chan *rank, 2*l.config.Ranks)}
	if l.tracer != nil {
		if err := l.tracer.restart(); err != nil {
			return nil, fmt.Errorf("cannot record a trace: %w", err)
		}
	}
	if a.job, err = job.Create(l.config); err != nil {
		return nil, fmt.Errorf("cannot make the job's segment: %w", err)
	}
	if err := a.publish(); err != nil {
		return nil, errors.Join(err, a.release())
	}
	a.relaying, a.stopRelaying = context.WithCancel(context.Background())
	return a, nil
}

// publish makes what ranks and observers find the job by.
func (a *attempt) publish() (err error) {
	if a.lifeline, err = newLifeline(); err != nil {
		return err
	}
	ticket, err := join.NewTicket(a.job.File(), a.lifeline.r)
	if err != nil {
		return err
	}
	a.ticket = ticket.String()
	a.listing, err = a.list()
	return err
}

func (a *attempt) release() error {
	closeAll(a.listing, a.lifeline.r, a.lifeline.w)
	return a.job.Close()
}

// startNext starts one more rank.
func (a *attempt) startNext() *Error {
	r := &rank{Member: a.job.Member(len(a.ranks))}
	err := a.start(r)
	if r.child != nil {
		a.ranks = append(a.ranks, r)
		a.running++
		a.follow(r, r.child)
	}
	if e, ok := errors.AsType[*Error](err); ok || err == nil {
		return e
	}
	return errorf(ExitFailure, job.Outside, "cannot start rank %d: %w", r.Rank(), err)
}

func (a *attempt) start(r *rank) (err error) {
	files := make([]*os.File, max(join.SegmentFD, join.LifelineFD)+1)
	defer func() { closeAll(files[1], files[2], files[join.LifelineFD]) }()
	files[0], files[join.SegmentFD] = a.streams.input(r.Rank()), a.job.File()
	for stream := range 2 {
		if files[1+stream], err = a.streams.output(a.relaying, r.Rank(), stream); err != nil {
			return err
		}
	}
	if files[join.LifelineFD], err = a.lifeline.branch(); err != nil {
		return err
	}
	c := a.commands[r.Rank()]
	env := slices.Concat(c.env, []string{join.EnvRank + "=" + strconv.Itoa(r.Rank()), join.EnvTicket + "=" + a.ticket})
	fork := func() (err error) {
		if r.child, err = spawn(c, env, a.Dir, files); err != nil {
			return cannotRun(c.args[0], err)
		}
		return tie(files[join.LifelineFD], r.child.pid)
	}
	if a.cpus == nil {
		return fork()
	}
	return pinned(share(a.cpus, r.Rank(), a.config.Ranks), fork)
}

// follow reports on a.exits when one of a rank's processes ends.
func (a *attempt) follow(r *rank, p *process) {
	go func() {
		p.await()
		a.exits <- r
	}()
}

// interrupted reports whether the job was told to end, rather than failing.
func (a *attempt) interrupted() bool { return a.signal != 0 || a.cutShort }
