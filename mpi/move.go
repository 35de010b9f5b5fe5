package mpi

import (
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/core"
)

type collective = core.Collective

var noData = buffer([]byte(nil))

// Barrier returns on no rank before all have entered it.
func Barrier(c *Comm) error {
	return c.core().Do(&collective{Name: "Barrier", Kind: call.Barrier, Send: noData})
}

// Ibarrier starts a Barrier.
func Ibarrier(c *Comm) Request {
	return c.core().Start(&collective{Name: "Ibarrier", Kind: call.Barrier, Send: noData})
}

// Bcast copies root's buf to every other rank's, which has the same length.
func Bcast[T any](c *Comm, buf []T, root int) error {
	return c.core().Do(&collective{Name: "Bcast", Kind: call.Bcast, Recv: buffer(buf), Root: root})
}

// Ibcast starts a Bcast.
func Ibcast[T any](c *Comm, buf []T, root int) Request {
	return c.core().Start(&collective{Name: "Ibcast", Kind: call.Bcast, Recv: buffer(buf), Root: root})
}

// Gather puts every rank's send, all of one length, side by side in root's recv.
// Elsewhere recv is ignored. It works in place if send is root's block of recv.
func Gather[T any](c *Comm, send, recv []T, root int) error {
	return c.core().Do(&collective{Name: "Gather", Kind: call.Gather, Send: buffer(send), Recv: buffer(recv), Root: root})
}

// Igather starts a Gather.
func Igather[T any](c *Comm, send, recv []T, root int) Request {
	return c.core().Start(&collective{Name: "Igather", Kind: call.Gather, Send: buffer(send), Recv: buffer(recv), Root: root})
}

// Allgather is a Gather to every rank.
func Allgather[T any](c *Comm, send, recv []T) error {
	return c.core().Do(&collective{Name: "Allgather", Kind: call.Allgather, Send: buffer(send), Recv: buffer(recv)})
}

// Iallgather starts an Allgather.
func Iallgather[T any](c *Comm, send, recv []T) Request {
	return c.core().Start(&collective{Name: "Iallgather", Kind: call.Allgather, Send: buffer(send), Recv: buffer(recv)})
}

// Scatter cuts root's send into equal blocks, and puts one in each rank's recv.
// Elsewhere send is ignored. It works in place if recv is root's block of send.
func Scatter[T any](c *Comm, send, recv []T, root int) error {
	return c.core().Do(&collective{Name: "Scatter", Kind: call.Scatter, Send: buffer(send), Recv: buffer(recv), Root: root})
}

// Iscatter starts a Scatter.
func Iscatter[T any](c *Comm, send, recv []T, root int) Request {
	return c.core().Start(&collective{Name: "Iscatter", Kind: call.Scatter, Send: buffer(send), Recv: buffer(recv), Root: root})
}

// Alltoall cuts every rank's send and recv into a block for each rank, and copies
// block j of rank i's send to block i of rank j's recv. They may be one slice.
func Alltoall[T any](c *Comm, send, recv []T) error {
	return c.core().Do(&collective{Name: "Alltoall", Kind: call.Alltoall, Send: buffer(send), Recv: buffer(recv)})
}

// Ialltoall starts an Alltoall.
func Ialltoall[T any](c *Comm, send, recv []T) Request {
	return c.core().Start(&collective{Name: "Ialltoall", Kind: call.Alltoall, Send: buffer(send), Recv: buffer(recv)})
}
