package mpi

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/core"
)

// Probe waits for a message that Recv would get, and describes it without
// receiving it. The status counts elements of T; Probe[byte] suits any message.
func Probe[T any](c *Comm, src, tag int) (Status, error) {
	status, _, err := c.core().Probe("Probe", datatype.Of[T](), src, tag, true, nil)
	return status, err
}

// Iprobe is a Probe that reports false instead of waiting.
func Iprobe[T any](c *Comm, src, tag int) (status Status, found bool, err error) {
	return c.core().Probe("Iprobe", datatype.Of[T](), src, tag, false, nil)
}

// A Message is one that Mprobe has claimed, and that only Mrecv can receive.
type Message core.Claim

// Mprobe is a Probe that also claims the message, so that no other probe or
// receive sees it. With ErrType it still returns the message, which can be
// received as another type.
func Mprobe[T any](c *Comm, src, tag int) (*Message, Status, error) {
	return c.claim("Mprobe", datatype.Of[T](), src, tag, true)
}

// Improbe is an Mprobe that returns nil instead of waiting.
func Improbe[T any](c *Comm, src, tag int) (*Message, Status, error) {
	return c.claim("Improbe", datatype.Of[T](), src, tag, false)
}

// Mrecv receives a message that was claimed on c. Having matched, it ignores the
// context.
func Mrecv[T any](c *Comm, buf []T, claimed *Message) (Status, error) {
	return c.core().Mrecv(buffer(buf), (*core.Claim)(claimed))
}

// Imrecv starts an Mrecv.
func Imrecv[T any](c *Comm, buf []T, claimed *Message) Request {
	return c.core().Imrecv(buffer(buf), (*core.Claim)(claimed))
}

func (c *Comm) claim(name string, typ *datatype.Type, src, tag int, wait bool) (*Message, Status, error) {
	claim := new(core.Claim)
	status, _, err := c.core().Probe(name, typ, src, tag, wait, claim)
	if !claim.Holds() {
		claim = nil
	}
	return (*Message)(claim), status, err
}
