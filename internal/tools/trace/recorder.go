package trace

import (
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/seal"
	"github.com/shmrun/shmrun/pml"
	"github.com/shmrun/shmrun/request"
)

// A Recorder writes one rank's calls to its part. It is safe from any goroutine.
type Recorder struct {
	below   pml.Transport
	journal *journal
}

// NewRecorder starts a rank's part, which is [PartSize] bytes of zeros. It keeps
// the memory for as long as a goroutine may make a call.
func NewRecorder(part []byte, ranks int) *Recorder {
	return &Recorder{journal: newJournal(part, ranks)}
}

// Wrap puts the Recorder around a transport.
func (t *Recorder) Wrap(below pml.Transport) pml.Transport {
	t.below = below
	return t
}

// Waiting records a blocking call that is no operation, such as WaitAll.
func (t *Recorder) Waiting(name string) (end func()) {
	r := t.journal.begin(record{name: labelOf(name), flags: blocks})
	return func() { t.journal.end(r) }
}

// Finish records finish as the rank's last call.
func (t *Recorder) Finish(finish func() error) error {
	defer t.journal.close()
	defer t.Waiting("Finalize")()
	return finish()
}

// Do implements pml.Transport.
func (t *Recorder) Do(op pml.Op) (status request.Status, err error) {
	c := pml.CallOf(seal.Key{}, op)
	if c.Now {
		// A loop of probes that find nothing would fill the part in a moment.
		if status, err = t.below.Do(op); status.Source >= 0 {
			r := t.journal.begin(describe(op, c, 0))
			t.complete(r, c, status, err)
			t.journal.end(r)
		}
		return status, err
	}
	r := t.journal.begin(describe(op, c, blocks))
	defer t.journal.end(r)
	status, err = t.below.Do(op)
	t.complete(r, c, status, err)
	return status, err
}

// Start implements pml.Transport.
func (t *Recorder) Start(op pml.Op) request.Request {
	c := pml.CallOf(seal.Key{}, op)
	r := t.journal.begin(describe(op, c, 0))
	defer t.journal.end(r)
	started := t.below.Start(op)
	c.Pool.After(started, func(status request.Status, err error) { t.complete(r, c, status, err) })
	return started
}

func describe(op pml.Op, c *call.Call, f flags) record {
	r := record{
		name: labelOf(c.Name), comm: c.Group.ID, commName: labelOf(c.Group.Name),
		peer: int32(c.Peer), tag: int32(c.Tag), bytes: int64(len(op.SendBuffer())), flags: f,
	}
	if c.Peer >= 0 {
		r.peer = int32(c.Group.WorldRank(c.Peer))
	}
	if c.Half {
		r.flags |= half
	}
	switch op.Kind() {
	case pml.Send:
		// Until it fails: its receiver may know of a message that it died too soon
		// to see complete.
		r.flags |= sends | matched
	case pml.Recv, pml.Probe:
		r.flags |= receives
	default:
		r.bytes = max(r.bytes, int64(len(op.RecvBuffer())))
	}
	if (op.Kind() == pml.Probe) == (c.Match != nil) && r.flags&receives != 0 {
		r.flags |= takes
	}
	return r
}

func (t *Recorder) complete(r *record, c *call.Call, status request.Status, err error) {
	t.journal.complete(r, func() {
		if err != nil {
			r.flags = r.flags&^matched | failed
		}
		// A receive that fails on type or length still has its message.
		if r.flags&receives != 0 && status.Source >= 0 {
			r.peer, r.tag = int32(c.Group.WorldRank(status.Source)), int32(status.Tag)
			if r.bytes = int64(status.Count * c.Type.Size); r.flags&takes != 0 {
				r.flags |= matched
			}
		}
	})
}
