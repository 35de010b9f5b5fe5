package mpi

import "github.com/shmrun/shmrun/internal/base/datatype"

// Recv receives into buf the first message from rank src with the tag. Either
// may be a wildcard. A shorter message leaves the rest of buf alone, and a longer
// one is ErrTruncated.
func Recv[T any](c *Comm, buf []T, src, tag int) (Status, error) {
	m := c.message("Recv", datatype.Bytes(buf), datatype.Of[T](), src, tag)
	return c.recv(m)
}

// Irecv starts a Recv. A message that matches several goes to the earliest.
func Irecv[T any](c *Comm, buf []T, src, tag int) Request {
	m := c.message("Irecv", datatype.Bytes(buf), datatype.Of[T](), src, tag)
	return c.irecv(m)
}

// RecvSlice is a Recv into a new slice of the message's length. Unlike a Probe
// and then a Recv, it cannot lose its message to another goroutine.
func RecvSlice[T any](c *Comm, src, tag int) ([]T, Status, error) {
	var got []T
	m := c.message("RecvSlice", datatype.Bytes(got), datatype.Of[T](), src, tag)
	m.Grow = growing(&got)
	status, err := c.recv(m)
	if err != nil {
		return nil, status, err
	}
	return got, status, nil
}

// IrecvSlice starts a RecvSlice that delivers through buf, whose memory it reuses
// if that has room.
func IrecvSlice[T any](c *Comm, buf *[]T, src, tag int) Request {
	m := c.message("IrecvSlice", nil, datatype.Of[T](), src, tag)
	if buf == nil {
		return c.failed(c.errNil(m.Name))
	}
	m.Grow = growing(buf)
	room := datatype.Bytes((*buf)[:cap(*buf)])
	return c.rank.lend(c.irecv(m), room)
}

// growing returns the function that gives *buf a length in bytes.
func growing[T any](buf *[]T) func(bytes int) []byte {
	return func(bytes int) []byte {
		if n := bytes / datatype.Of[T]().Size; n <= cap(*buf) {
			*buf = (*buf)[:n]
		} else {
			*buf = make([]T, n)
		}
		return datatype.Bytes(*buf)
	}
}

func (c *Comm) errNil(name string) error {
	return c.errorf(ErrArgument, name, "the pointer for the result is nil")
}
