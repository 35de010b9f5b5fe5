package soak

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shmrun/shmrun/mpi"
)

// A receiver receives one exchange's messages on one communicator. It makes each
// pattern from what the model says is left, so that no call can wait for ever.
type receiver struct {
	*runner
	comm  *mpi.Comm // nil if we are not a member, and then the inbox is empty
	inbox inbox
	open  []*attempt // not yet put to the model, in the order of their calls
	wait  waitMode
}

// An attempt is one receive or probe.
type attempt struct {
	pattern
	mode    recvMode
	buf     []byte
	request mpi.Request // null once status and err are known
	status  mpi.Status
	err     error
}

type recvMode uint8

const (
	byIrecv recvMode = iota
	byRecvInit
	byIrecvSlice
	byCanceledIrecv     // at once
	byLateCanceledIrecv // when the open attempts are drained
	byEndingContext
	byRecv // the first that may block
	byRecvSlice
	byMprobe
	byImprobe
	byProbe // the first that takes nothing
	byIprobe
	recvModes
)

func (m recvMode) cancels() bool { return m >= byCanceledIrecv && m <= byEndingContext }

// safePattern returns a pattern that must find a message, if there is one.
func (d *receiver) safePattern(r receive) (pattern, bool) {
	var earlier []pattern
	for _, a := range d.open {
		if a.mode < byProbe {
			earlier = append(earlier, a.pattern)
		}
	}
	if len(d.inbox) <= len(earlier) {
		return anything, false
	}
	promised := d.inbox.promised()
	for i := range promised {
		e := promised[(r.safePattern+i)%len(promised)]
		p := pattern{e.source, e.tag}
		if r.anySource {
			p.source = mpi.AnySource
		}
		if r.anyTag {
			p.tag = mpi.AnyTag
		}
		if d.inbox.certain(p, earlier) {
			return p, true
		}
	}
	return anything, true
}

func (d *receiver) postEarly(r receive) {
	if p, ok := d.safePattern(r); ok {
		r.mode %= byRecv
		d.post(r, p)
	}
}

// serve makes one more attempt, or reports that all has been received.
func (d *receiver) serve(r receive) (done bool, err error) {
	if _, ok := d.safePattern(r); !ok || r.drainFirst {
		if err := d.drain(); err != nil {
			return false, err
		}
	}
	if p, ok := d.safePattern(r); ok {
		d.post(r, p)
		return false, nil
	}
	if d.comm != nil {
		if status, found, err := mpi.Iprobe[byte](d.comm, mpi.AnySource, mpi.AnyTag); found || err != nil {
			return false, errors.Join(err, fmt.Errorf("a message that nobody sent, or that came twice: %+v", status))
		}
	}
	return true, nil
}

func (d *receiver) post(r receive, p pattern) {
	c, a := d.comm, &attempt{pattern: p, mode: r.mode}
	d.open = append(d.open, a)
	// Three times in four there is room for any message that it might get.
	for _, e := range d.inbox {
		if r.safePattern%4 != 0 && p.matches(e) {
			r.room = max(r.room, e.length)
		}
	}
	a.buf = d.buffer(r.room, r.shared)

	var claimed *mpi.Message
	switch r.mode {
	case byIrecv, byLateCanceledIrecv:
		a.request = mpi.Irecv(c, a.buf, p.source, p.tag)
	case byRecvInit:
		a.request = mpi.RecvInit(c, a.buf, p.source, p.tag).Start()
	case byIrecvSlice:
		a.request = mpi.IrecvSlice(c, &a.buf, p.source, p.tag)
	case byCanceledIrecv:
		a.request = mpi.Irecv(c, a.buf, p.source, p.tag)
		a.request.Cancel()
	case byEndingContext:
		ctx, cancel := context.WithCancel(context.Background())
		a.request = mpi.Irecv(c.WithContext(ctx), a.buf, p.source, p.tag)
		go cancel()
	case byRecv:
		a.status, a.err = mpi.Recv(c, a.buf, p.source, p.tag)
	case byRecvSlice:
		a.buf, a.status, a.err = mpi.RecvSlice[byte](c, p.source, p.tag)
	case byMprobe:
		if claimed, _, a.err = mpi.Mprobe[byte](c, p.source, p.tag); a.err == nil {
			a.status, a.err = mpi.Mrecv(c, a.buf, claimed)
		}
	case byImprobe:
		for claimed == nil && a.err == nil {
			claimed, _, a.err = mpi.Improbe[byte](c, p.source, p.tag)
		}
		a.request = mpi.Imrecv(c, a.buf, claimed)
	case byProbe:
		a.status, a.err = mpi.Probe[byte](c, p.source, p.tag)
	default:
		for found := false; !found && a.err == nil; {
			a.status, found, a.err = mpi.Iprobe[byte](c, p.source, p.tag)
		}
	}
}

// drain completes the open attempts, and checks each against the model.
func (d *receiver) drain() error {
	requests := make([]mpi.Request, len(d.open))
	for i, a := range d.open {
		if requests[i] = a.request; a.mode == byLateCanceledIrecv {
			a.request.Cancel()
		}
	}
	d.wait.complete(requests, func(i int, status mpi.Status, err error) { d.open[i].status, d.open[i].err = status, err })
	for _, a := range d.open {
		if err := d.verify(a); err != nil {
			return fmt.Errorf("mode %d for %+v gave %+v and error %v: %w", a.mode, a.pattern, a.status, a.err, err) //nolint:errorlint // a.err is evidence
		}
	}
	d.open = nil
	return nil
}

func (d *receiver) verify(a *attempt) error {
	d.reached[fmt.Sprint("receive mode ", a.mode)]++
	want := make([]byte, len(a.buf))
	if a.mode.cancels() {
		canceled := errors.Is(a.err, mpi.ErrCanceled)
		d.reached[fmt.Sprint("a receive outran its cancellation: ", !canceled)]++
		if canceled && !bytes.Equal(a.buf, want) {
			return errors.New("it wrote to its buffer")
		} else if canceled {
			return nil
		}
	}
	i := d.inbox.match(a.pattern, a.status.Source)
	if i < 0 {
		return fmt.Errorf("there is no such message among %+v", d.inbox)
	}
	if slices.ContainsFunc(d.inbox[:i], func(e envelope) bool { return e.source == a.status.Source }) {
		d.reached["passed an earlier message"]++
	}
	e := d.inbox[i]
	status, wantErr := mpi.Status{Source: e.source, Tag: e.tag, Count: e.length}, error(nil)
	if a.mode < byProbe {
		d.inbox = slices.Delete(d.inbox, i, i+1)
		d.reached["messages"]++
		if a.mode == byRecvSlice || a.mode == byIrecvSlice {
			want = make([]byte, e.length)
		} else if e.length > len(want) {
			status.Count, wantErr = len(want), mpi.ErrTruncated
			d.reached["truncated"]++
		}
		fill(want[:status.Count], e.seed)
	}
	if a.status != status || !errors.Is(a.err, wantErr) || !bytes.Equal(a.buf, want) {
		return fmt.Errorf("want the message %+v; the buffer is right: %v", e, bytes.Equal(a.buf, want))
	}
	return nil
}

type waitMode uint8

const (
	byWait waitMode = iota // the last first
	byWaitAny
	byTestAny
	byDone
	waitModes
)

// complete reports the result of each request that is not null.
func (m waitMode) complete(requests []mpi.Request, report func(int, mpi.Status, error)) {
	for i, r := range slices.Backward(requests) {
		if r == (mpi.Request{}) {
			continue
		}
		var (
			status mpi.Status
			err    error
		)
		switch m {
		case byWaitAny:
			i, status, err = mpi.WaitAny(requests...)
		case byTestAny:
			for done := false; !done; {
				i, status, done, err = mpi.TestAny(requests...)
			}
		case byDone:
			<-r.Done()
			fallthrough
		default:
			status, err = r.Wait()
		}
		report(i, status, err)
	}
}
