//go:build mpi

package sysmpi

import (
	"encoding/binary"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/sysmpi/libmpi"
)

// An envelope is the element type and a ticket, in four bytes each. With noTicket
// the rest is the payload. Otherwise it is the payload's length, in eight bytes,
// and the ticket is the tag that the payload follows with.
const (
	headerBytes   = 8
	maxInline     = 1 << 10
	envelopeBytes = headerBytes + maxInline
	inlinePayload = -1
)

var order = binary.LittleEndian

// A cell is room for one envelope, in memory that the library may keep.
type envelopeBuf []byte

func newEnvelopeBuf() envelopeBuf { return libmpi.Alloc(envelopeBytes) }

func (b envelopeBuf) header(typ datatype.ID, payloadTag int) {
	order.PutUint32(b, uint32(typ))
	order.PutUint32(b[4:], uint32(payloadTag))
}

func (b envelopeBuf) describe() (typ datatype.ID, payloadTag int) {
	return datatype.ID(order.Uint32(b)), int(int32(order.Uint32(b[4:])))
}

// enclose returns the envelope of a payload of at most maxInline bytes.
func (b envelopeBuf) withPayload(typ datatype.ID, payload []byte) []byte {
	b.header(typ, inlinePayload)
	return b[:headerBytes+copy(b[headerBytes:], payload)]
}

// announce returns the envelope of a payload that follows.
func (b envelopeBuf) withPayloadTag(typ datatype.ID, payloadTag, size int) []byte {
	b.header(typ, payloadTag)
	return order.AppendUint64(b[:headerBytes], uint64(size))
}

// A message is an envelope that has been read.
type message struct {
	lane        *lane
	source, tag int
	typ         datatype.ID
	size        int
	payloadTag  int
	payload     []byte // if there is no ticket
}

// Size returns the length of the payload.
func (m *message) Size() int { return m.size }

// read counts and decodes the envelope that the lane has just put in c. The
// result borrows c.
func (l *lane) read(b envelopeBuf, e *libmpi.Event) message {
	l.received++
	source, tag, bytes := e.Message()
	m := message{lane: l, source: source, tag: tag}
	if m.typ, m.payloadTag = b.describe(); m.payloadTag == inlinePayload {
		m.payload = b[headerBytes:bytes]
		m.size = len(m.payload)
	} else {
		m.size = int(order.Uint64(b[headerBytes:]))
	}
	return m
}
