package soak

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/mpi"
)

// A lane is the messages from us to one rank on one communicator.
type lane struct {
	comm     *mpi.Comm
	to       int
	messages []outgoing
}

type outgoing struct {
	buf  []byte
	tag  int
	mode sendMode
}

func (x exchange) take(p *runner) error {
	lanes, receivers := x.route(p)
	for _, r := range x.early {
		receivers[r.comm%len(receivers)].postEarly(r)
	}
	if err := p.barrierIf(x.postFirst); err != nil {
		return err
	}

	var finishes []func() error
	for _, l := range lanes {
		finishes = append(finishes, l.start())
	}
	for _, k := range x.collectives {
		if c := p.comm(k.comm); c.Comm != nil {
			k.Root %= c.Size()
			finishes = append(finishes, k.Start(c.Comm, datatype.Aligned))
			p.reached[fmt.Sprint(k.Kind, " nonblocking: ", k.Nonblocking)]++
		}
	}
	if err := p.barrierIf(x.sendFirst); err != nil {
		return err
	}

	for i := 0; len(receivers) != 0; i++ {
		r := x.late[i%len(x.late)]
		if i >= 200 {
			r.mode = byIrecv // the list may be all probes and cancellations
		}
		at := (r.comm + i) % len(receivers)
		if done, err := receivers[at].serve(r); err != nil {
			return err
		} else if done {
			receivers = slices.Delete(receivers, at, at+1)
		}
	}
	for _, finish := range finishes {
		if err := finish(); err != nil {
			return err
		}
	}
	return p.barrierIf(true) // so that our wildcards cannot catch the next step's messages
}

func (p *runner) barrierIf(wanted bool) error {
	if !wanted {
		return nil
	}
	return mpi.Barrier(p.world)
}

// route returns what we send, and for each communicator what we receive.
func (x exchange) route(p *runner) (lanes []*lane, receivers []*receiver) {
	self := p.world.Rank()
	for _, c := range p.comms {
		receivers = append(receivers, &receiver{runner: p, comm: c.Comm, wait: x.wait})
	}
	for i, m := range x.messages {
		c, from := p.comm(m.comm), m.from%p.world.Size()
		members := c.partition[from]
		if members == nil {
			continue
		}
		to, seed := m.to%len(members), p.serial<<8+uint64(i)
		if d := receivers[m.comm%len(receivers)]; members[to] == self {
			d.inbox = append(d.inbox, envelope{slices.Index(members, from), m.tag, m.length, seed, m.mode.blocks()})
		}
		if from != self {
			continue
		}
		at := slices.IndexFunc(lanes, func(l *lane) bool { return l.comm == c.Comm && l.to == to })
		if at < 0 {
			at, lanes = len(lanes), append(lanes, &lane{comm: c.Comm, to: to})
		}
		// Nobody can tell when a freed request lets go of its memory.
		buf := fill(p.buffer(m.length, m.shared && m.mode != byFreedIsend), seed)
		lanes[at].messages = append(lanes[at].messages, outgoing{buf, m.tag, m.mode})
		p.reached[fmt.Sprint("send mode ", m.mode)]++
	}
	return lanes, receivers
}

type sendMode uint8

const (
	byIsend sendMode = iota
	byIssend
	byIrsend
	byIbsend
	byBsend
	byFreedIsend
	bySendInit
	bySsendInit
	byIsendView
	bySend // the first that may block
	bySsend
	byRsend
	sendModes
)

func (m sendMode) blocks() bool { return m >= bySend }

// start sends the lane's messages, from a goroutine of their own if they may block.
func (l *lane) start() (finish func() error) {
	var requests []mpi.Request
	started := make(chan error, 1)
	sendAll := func() {
		var errs error
		for _, m := range l.messages {
			r, err := l.send(m)
			requests, errs = append(requests, r), errors.Join(errs, err)
		}
		started <- errs
	}
	if slices.ContainsFunc(l.messages, func(m outgoing) bool { return m.mode.blocks() }) {
		go sendAll()
	} else {
		sendAll()
	}
	return func() error {
		err := <-started
		return errors.Join(err, mpi.WaitAll(requests...))
	}
}

// send wipes the buffer as soon as it is ours again.
func (l *lane) send(m outgoing) (r mpi.Request, err error) {
	c, buf := l.comm, m.buf
	switch m.mode {
	case byIsend:
		r = mpi.Isend(c, buf, l.to, m.tag)
	case byIssend:
		r = mpi.Issend(c, buf, l.to, m.tag)
	case byIrsend:
		r = mpi.Irsend(c, buf, l.to, m.tag)
	case byIbsend:
		r = mpi.Ibsend(c, buf, l.to, m.tag)
	case byBsend:
		err = mpi.Bsend(c, buf, l.to, m.tag)
	case byFreedIsend:
		mpi.Isend(c, buf, l.to, m.tag).Free()
		return r, nil
	case bySendInit:
		r = mpi.SendInit(c, buf, l.to, m.tag).Start()
	case bySsendInit:
		r = mpi.SsendInit(c, buf, l.to, m.tag).Start()
	case byIsendView:
		spread := make([]byte, 2*len(buf))
		for i, b := range buf {
			spread[2*i] = b
		}
		r = mpi.IsendView(c, spread, mpi.Strided(0, len(buf), 1, 2), l.to, m.tag)
	case bySend:
		err = mpi.Send(c, buf, l.to, m.tag)
	case bySsend:
		err = mpi.Ssend(c, buf, l.to, m.tag)
	default:
		err = mpi.Rsend(c, buf, l.to, m.tag)
	}
	if r == (mpi.Request{}) {
		clear(buf)
	}
	r.OnComplete(func(mpi.Status, error) { clear(buf) })
	return r, err
}
