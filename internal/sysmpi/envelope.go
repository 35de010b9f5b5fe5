//go:build mpi

package sysmpi

import (
	"encoding/binary"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/sysmpi/libmpi"
)

// An envelope starts with the element type and a payload tag, in four bytes each. If the
// tag is inlinePayload, the rest is the payload. Otherwise the rest is the payload's
// length, in eight bytes, and the payload follows as a message with that tag.
const (
	headerBytes   = 8
	maxInline     = 1 << 10
	envelopeBytes = headerBytes + maxInline
	inlinePayload = -1
)

var order = binary.LittleEndian

// An envelopeBuf is room for one envelope, in memory that the library may keep a pointer
// to.
type envelopeBuf []byte

func newEnvelopeBuf() envelopeBuf { return libmpi.Alloc(envelopeBytes) }

func (b envelopeBuf) header(typ datatype.ID, payloadTag int) {
	order.PutUint32(b, uint32(typ))
	order.PutUint32(b[4:], uint32(payloadTag))
}

func (b envelopeBuf) describe() (typ datatype.ID, payloadTag int) {
	return datatype.ID(order.Uint32(b)), int(int32(order.Uint32(b[4:])))
}

// withPayload returns an envelope that contains a payload of at most maxInline bytes.
func (b envelopeBuf) withPayload(typ datatype.ID, payload []byte) []byte {
	b.header(typ, inlinePayload)
	return b[:headerBytes+copy(b[headerBytes:], payload)]
}

// withPayloadTag returns the envelope for a payload that is sent separately.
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
	payload     []byte // if it is inline
}

// Size returns the length of the payload.
func (m *message) Size() int { return m.size }

// read counts and decodes the envelope that the lane has just received into b. The
// result borrows b.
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
