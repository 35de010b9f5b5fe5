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
	headerBytes = 8
	maxInline   = 1 << 10
	cellBytes   = headerBytes + maxInline
	noTicket    = -1
)

var order = binary.LittleEndian

// A cell is room for one envelope, in memory that the library may keep.
type cell []byte

func newCell() cell { return libmpi.Alloc(cellBytes) }

func (c cell) header(typ datatype.ID, ticket int) {
	order.PutUint32(c, uint32(typ))
	order.PutUint32(c[4:], uint32(ticket))
}

func (c cell) describe() (typ datatype.ID, ticket int) {
	return datatype.ID(order.Uint32(c)), int(int32(order.Uint32(c[4:])))
}

// enclose returns the envelope of a payload of at most maxInline bytes.
func (c cell) enclose(typ datatype.ID, payload []byte) []byte {
	c.header(typ, noTicket)
	return c[:headerBytes+copy(c[headerBytes:], payload)]
}

// announce returns the envelope of a payload that follows.
func (c cell) announce(typ datatype.ID, ticket, size int) []byte {
	c.header(typ, ticket)
	return order.AppendUint64(c[:headerBytes], uint64(size))
}

// A message is an envelope that has been read.
type message struct {
	lane        *lane
	source, tag int
	typ         datatype.ID
	size        int
	ticket      int
	payload     []byte // if there is no ticket
}

// Size returns the length of the payload.
func (m *message) Size() int { return m.size }

// read counts and decodes the envelope that the lane has just put in c. The
// result borrows c.
func (l *lane) read(c cell, e *libmpi.Event) message {
	l.received++
	source, tag, bytes := e.Message()
	m := message{lane: l, source: source, tag: tag}
	if m.typ, m.ticket = c.describe(); m.ticket == noTicket {
		m.payload = c[headerBytes:bytes]
		m.size = len(m.payload)
	} else {
		m.size = int(order.Uint64(c[headerBytes:]))
	}
	return m
}
