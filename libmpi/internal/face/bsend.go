//go:build linux

package face

import (
	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
)

// A bsendBuffer is what the program has attached for buffered sends. The core keeps its own
// copy of such a message, so the memory is never used, and is always free to detach. Only
// its size matters: a message that could never fit is an error, as it is elsewhere.
type bsendBuffer struct {
	attached bool // the details lock guards all three
	at       address
	size     int
}

// automatic is MPI_BUFFER_AUTOMATIC.
const automatic = ^address(^abi.BufferAutomatic)

var processBuffer bsendBuffer

func (b *bsendBuffer) attach(at address, size int) {
	defer locked()()
	switch {
	case b.attached:
		raise(abi.ErrBuffer, "a buffer is already attached")
	case at == automatic:
		size = 0
	}
	*b = bsendBuffer{true, at, nonNegative(abi.ErrArg, "size", size)}
}

func (b *bsendBuffer) detach(at, size ref) {
	defer locked()()
	at.set(int(b.at))
	size.set(b.size)
	*b = bsendBuffer{}
}

func (*bsendBuffer) flush() {}

func (*bsendBuffer) iflush(out ref) { newOperation(nil, core.Request{}, 0).register(out) }

// mustHaveRoom checks a buffered send against the buffer that it would use.
func (c *comm) mustHaveRoom(message core.Buffer) {
	defer locked()()
	b := &c.bsendBuffer
	if !b.attached && c.session != nil {
		b = &c.session.bsendBuffer
	}
	if !b.attached {
		b = &processBuffer
	}
	if bytes := len(message.Bytes()); b.at != automatic && bytes > b.size {
		c.raise(abi.ErrBuffer, "the message has %d bytes, but the attached buffer has %d", bytes, b.size)
	}
}
