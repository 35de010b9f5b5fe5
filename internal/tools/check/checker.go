package check

import (
	"errors"
	"hash/maphash"
	"sync"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/seal"
	"github.com/shmrun/shmrun/pml"
	"github.com/shmrun/shmrun/request"
)

// A Checker watches one rank's operations. It is safe from any goroutine.
type Checker struct {
	below    pml.Transport
	pool     *request.Pool
	report   func(*Findings)
	seed     maphash.Seed
	requests ledger

	mu        sync.Mutex
	finishing bool
	findings  Findings // while finishing
}

// New returns a Checker that calls report, which must not block, as it finds a
// mistake.
func New(pool *request.Pool, report func(*Findings)) *Checker {
	return &Checker{pool: pool, report: report, seed: maphash.MakeSeed(), requests: ledger{pool: pool}}
}

// Wrap puts the Checker around a transport.
func (c *Checker) Wrap(below pml.Transport) pml.Transport {
	c.below = below
	return c
}

// Do implements pml.Transport.
func (c *Checker) Do(op pml.Op) (request.Status, error) {
	m := &pml.CallOf(seal.Key{}, op).Message
	if c.admit(op); op.Kind() != pml.Send {
		return c.below.Do(op)
	}
	m.Standard, m.Sync = !m.Synchronous(), true
	sum := maphash.Bytes(c.seed, m.Buf)
	status, err := c.below.Do(op)
	switch {
	case errors.Is(err, fault.ErrPeerDone):
		c.found(unreceived, originOf(pml.Send, m))
	case err == nil && maphash.Bytes(c.seed, m.Buf) != sum:
		c.found(changed, originOf(pml.Send, m))
	}
	return status, err
}

// Start implements pml.Transport.
func (c *Checker) Start(op pml.Op) request.Request {
	described, sends := pml.CallOf(seal.Key{}, op), op.Kind() == pml.Send
	if sends {
		described.Standard, described.Sync = !described.Synchronous(), true
	}
	o, buf := originOf(op.Kind(), &described.Message), readOnly(op, described)
	sum := maphash.Bytes(c.seed, buf)
	a := c.admit(op)
	r := c.below.Start(op)
	c.pool.After(r, func(_ request.Status, err error) {
		switch {
		case sends && errors.Is(err, fault.ErrPeerDone):
			c.found(unreceived, o)
		case err == nil && buf != nil && !null(c.pool, r) && maphash.Bytes(c.seed, buf) != sum:
			c.found(changed, o)
		}
	})
	c.requests.add(r, described.Ctx, o, a)
	return r
}

// Track watches the request of an exchange, which stands for both its halves.
func (c *Checker) Track(r request.Request, out, in *call.Message) {
	c.requests.add(r, in.Ctx, originOf(pml.Recv, in), access{out.Buf, in.Buf})
}

// admit checks that no request still has the memory that an operation uses.
func (c *Checker) admit(op pml.Op) access {
	described, a := pml.CallOf(seal.Key{}, op), access{op.SendBuffer(), op.RecvBuffer()}
	if described.Packed {
		return access{}
	}
	if x := described.Collective; x != nil && x.Kind == call.Bcast && x.Root == op.Rank() {
		a = access{reads: x.Recv}
	}
	if earlier := c.requests.conflict(a); earlier != nil {
		o := originOf(op.Kind(), &described.Message)
		o.rival = earlier
		c.found(inUse, o)
	}
	return a
}

// readOnly returns the buffer that nobody may write to during an operation.
func readOnly(op pml.Op, described *call.Call) []byte {
	switch c := described.Collective; {
	case c == nil:
	case c.Kind == call.Bcast && c.Root == op.Rank():
		return c.Recv
	case c.Grow != nil || datatype.Overlap(c.Send, c.Recv):
		return nil // it is, or may turn out to be, in place
	}
	return op.SendBuffer()
}

func (c *Checker) found(what mistake, o *origin) {
	c.mu.Lock()
	if c.finishing {
		defer c.mu.Unlock()
		c.findings.add(what, o)
		return
	}
	c.mu.Unlock()
	var f Findings
	f.add(what, o)
	c.report(&f)
}

// Finish calls finish, which ends the rank's remaining operations, and reports
// together the requests that have leaked and all that is found meanwhile.
func (c *Checker) Finish(finish func() error) error {
	c.mu.Lock()
	c.finishing = true
	c.mu.Unlock()
	for _, o := range c.requests.leaks() {
		c.found(leaked, o)
	}
	err := finish()

	c.mu.Lock()
	findings := c.findings
	c.finishing, c.findings = false, Findings{}
	c.mu.Unlock()
	if len(findings.listed) != 0 {
		c.report(&findings)
	}
	return err
}
