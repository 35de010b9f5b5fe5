package mpi

import "github.com/shmrun/shmrun/internal/base/datatype"

// Recv receives into buf the first message from rank src with the tag. Either
// may be a wildcard. A shorter message leaves the rest of buf alone, and a longer
// one is ErrTruncated.
func Recv[T any](c *Comm, buf []T, src, tag int) (Status, error) {
	return c.core().Recv("Recv", buffer(buf), src, tag)
}

// Irecv starts a Recv. A message that matches several goes to the earliest.
func Irecv[T any](c *Comm, buf []T, src, tag int) Request {
	return c.core().Irecv("Irecv", buffer(buf), src, tag)
}

// RecvSlice is a Recv into a new slice of the message's length. Unlike a Probe
// and then a Recv, it cannot lose its message to another goroutine.
func RecvSlice[T any](c *Comm, src, tag int) ([]T, Status, error) {
	var got []T
	status, err := c.core().RecvGrowing("RecvSlice", datatype.Of[T](), growing(&got), src, tag)
	if err != nil {
		return nil, status, err
	}
	return got, status, nil
}

// IrecvSlice starts a RecvSlice that delivers through buf, whose memory it reuses
// if that has room.
func IrecvSlice[T any](c *Comm, buf *[]T, src, tag int) Request {
	const name = "IrecvSlice"
	if buf == nil {
		return c.core().Failed(c.core().ErrNil(name))
	}
	return c.core().IrecvGrowing(name, buffer((*buf)[:cap(*buf)]), growing(buf), src, tag)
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
