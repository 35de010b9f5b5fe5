package mpi

import (
	"github.com/shmrun/shmrun/internal/base/view"
)

// A View selects some elements of a slice, in order. It is a shape with no
// buffer, so it survives a swap of buffers, and any number of goroutines may use
// it. The message is just those elements, so the other end may use another view,
// or none. A view with a bad argument is an error from the call that uses it.
type View view.Shape

func (v *View) shape() *view.Shape { return (*view.Shape)(v) }

// Strided selects count blocks of blockLen elements, the first at offset and each
// stride after the one before. Column j of a row-major matrix is
// Strided(j, rows, 1, cols).
func Strided(offset, count, blockLen, stride int) View {
	return View(view.Strided(offset, count, blockLen, stride))
}

// Indexed selects the elements at the indices. A view that is received into must
// repeat none.
func Indexed(indices []int) View { return View(view.Indexed(indices)) }

// Subarray selects part of a row-major block, such as a face, whose length along
// dimension d is dims[d]: sizes[d] elements, from starts[d] on.
func Subarray(dims, starts, sizes []int) View { return View(view.Subarray(dims, starts, sizes)) }

// Len returns the number of elements that the view selects.
func (v View) Len() int { return v.shape().Len() }

// SendView is a Send of the elements of buf that v selects.
func SendView[T any](c *Comm, buf []T, v View, dst, tag int) error {
	return c.core().SendView(buffer(buf), v.shape(), dst, tag)
}

// IsendView starts a SendView.
func IsendView[T any](c *Comm, buf []T, v View, dst, tag int) Request {
	return c.core().IsendView(buffer(buf), v.shape(), dst, tag)
}

// RecvView is a Recv into the elements of buf that v selects.
func RecvView[T any](c *Comm, buf []T, v View, src, tag int) (Status, error) {
	return c.core().RecvView(buffer(buf), v.shape(), src, tag)
}

// IrecvView starts a RecvView.
func IrecvView[T any](c *Comm, buf []T, v View, src, tag int) Request {
	return c.core().IrecvView(buffer(buf), v.shape(), src, tag)
}

// BcastView is a Bcast of the elements of buf that v selects. Ranks may give
// different views of one length.
func BcastView[T any](c *Comm, buf []T, v View, root int) error {
	return c.core().Do(c.core().BcastView("BcastView", buffer(buf), v.shape(), root))
}

// IbcastView starts a BcastView.
func IbcastView[T any](c *Comm, buf []T, v View, root int) Request {
	return c.core().Start(c.core().BcastView("IbcastView", buffer(buf), v.shape(), root))
}

// AlltoallView copies what sendViews[j] selects of rank i's send to what
// recvViews[i] selects of rank j's recv. The two must have one length, which may
// differ from pair to pair. No two of recvViews select the same element, which
// Check verifies. send and recv may be one slice, at the cost of a copy.
func AlltoallView[T any](c *Comm, send []T, sendViews []View, recv []T, recvViews []View) error {
	return c.core().Do(c.core().AlltoallView("AlltoallView", buffer(send), shapes(sendViews), buffer(recv), shapes(recvViews)))
}

// IalltoallView starts an AlltoallView.
func IalltoallView[T any](c *Comm, send []T, sendViews []View, recv []T, recvViews []View) Request {
	return c.core().Start(c.core().AlltoallView("IalltoallView", buffer(send), shapes(sendViews), buffer(recv), shapes(recvViews)))
}

func shapes(views []View) []*view.Shape {
	list := make([]*view.Shape, len(views))
	for i := range views {
		list[i] = views[i].shape()
	}
	return list
}
