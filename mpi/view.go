package mpi

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/view"
	"github.com/shmrun/shmrun/internal/call"
)

// A View selects some elements of a slice, in order. It is a shape with no
// buffer, so it survives a swap of buffers, and any number of goroutines may use
// it. The message is just those elements, so the other end may use another view,
// or none. A view with a bad argument is an error from the call that uses it.
type View struct{ shape view.Shape }

// Strided selects count blocks of blockLen elements, the first at offset and each
// stride after the one before. Column j of a row-major matrix is
// Strided(j, rows, 1, cols).
func Strided(offset, count, blockLen, stride int) View {
	return View{view.Strided(offset, count, blockLen, stride)}
}

// Indexed selects the elements at the indices. A view that is received into must
// repeat none.
func Indexed(indices []int) View { return View{view.Indexed(indices)} }

// Subarray selects part of a row-major block, such as a face, whose length along
// dimension d is dims[d]: sizes[d] elements, from starts[d] on.
func Subarray(dims, starts, sizes []int) View { return View{view.Subarray(dims, starts, sizes)} }

// Len returns the number of elements that the view selects.
func (v View) Len() int { return v.shape.Len() }

// SendView is a Send of the elements of buf that v selects.
func SendView[T any](c *Comm, buf []T, v View, dst, tag int) error {
	m := c.message("SendView", datatype.Bytes(buf), datatype.Of[T](), dst, tag)
	packed, err := pack(c, m, buf, v, sending)
	if err != nil {
		return err
	}
	if packed != nil {
		defer packed.release()
	}
	return c.send(m)
}

// IsendView starts a SendView.
func IsendView[T any](c *Comm, buf []T, v View, dst, tag int) Request {
	m := c.message("IsendView", datatype.Bytes(buf), datatype.Of[T](), dst, tag)
	packed, err := pack(c, m, buf, v, sending)
	if err != nil {
		return c.failed(err)
	}
	r := c.isend(m)
	if packed != nil {
		c.rank.Pool.After(r, func(Status, error) { packed.release() })
	}
	return r
}

// RecvView is a Recv into the elements of buf that v selects.
func RecvView[T any](c *Comm, buf []T, v View, src, tag int) (Status, error) {
	m := c.message("RecvView", datatype.Bytes(buf), datatype.Of[T](), src, tag)
	packed, err := pack(c, m, buf, v, receiving)
	if err != nil {
		return noStatus, err
	}
	status, err := c.recv(m)
	if packed != nil {
		unpack(buf, v, packed, status.Count)
	}
	return status, err
}

// IrecvView starts a RecvView.
func IrecvView[T any](c *Comm, buf []T, v View, src, tag int) Request {
	m := c.message("IrecvView", datatype.Bytes(buf), datatype.Of[T](), src, tag)
	packed, err := pack(c, m, buf, v, receiving)
	if err != nil {
		return c.failed(err)
	}
	r := c.irecv(m)
	if packed != nil {
		c.rank.Pool.After(r, func(status Status, _ error) { unpack(buf, v, packed, status.Count) })
	}
	return c.rank.lend(r, datatype.Bytes(buf))
}

// pack points m at contiguous memory for the view: part of buf if it can be, and
// otherwise the scratch that it returns, which for a send it fills.
func pack[T any](c *Comm, m *call.Message, buf []T, v View, d direction) (*scratch, error) {
	if err := c.check(m, d); err != nil {
		return nil, err
	}
	if err := v.shape.Check(len(buf), d == receiving); err != nil {
		return nil, m.Errorf(ErrArgument, "%w", err)
	}
	if offset, ok := v.shape.Contiguous(); ok {
		m.Buf = datatype.Bytes(buf[offset:][:v.Len()])
		return nil, nil
	}
	packed := borrow(v.Len() * m.Type.Size)
	if m.Buf, m.Packed = packed.bytes, true; d == sending {
		view.Pack(v.shape, datatype.Slice[T](packed.bytes), buf)
	}
	return packed, nil
}

func unpack[T any](buf []T, v View, packed *scratch, count int) {
	view.Unpack(v.shape, buf, datatype.Slice[T](packed.bytes)[:count])
	packed.release()
}
