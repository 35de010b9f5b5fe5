package mpi

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
)

// Gatherv is a Gather in which each rank sends as much as it likes. On root it
// returns what they sent, side by side, and how many elements each did; elsewhere
// nil. Like all the v forms it reuses recv's memory if that has room, and nil is fine.
func Gatherv[T any](c *Comm, send, recv []T, root int) (got []T, counts []int, err error) {
	p := c.plan("Gatherv", call.Gatherv, datatype.Of[T]()).rooted(root)
	if err = varying(p, send, &recv, &counts).do(); err != nil || !p.atRoot() {
		return nil, nil, err
	}
	return recv, counts, nil
}

// Igatherv starts a Gatherv that delivers through recv and counts. Like all the v
// forms it accepts nil for counts.
func Igatherv[T any](c *Comm, send []T, recv *[]T, counts *[]int, root int) Request {
	return varying(c.plan("Igatherv", call.Gatherv, datatype.Of[T]()).rooted(root), send, recv, counts).start()
}

// Allgatherv is a Gatherv to every rank.
func Allgatherv[T any](c *Comm, send, recv []T) (got []T, counts []int, err error) {
	if err = varying(c.plan("Allgatherv", call.Allgatherv, datatype.Of[T]()), send, &recv, &counts).do(); err != nil {
		return nil, nil, err
	}
	return recv, counts, nil
}

// Iallgatherv starts an Allgatherv.
func Iallgatherv[T any](c *Comm, send []T, recv *[]T, counts *[]int) Request {
	return varying(c.plan("Iallgatherv", call.Allgatherv, datatype.Of[T]()), send, recv, counts).start()
}

// Scatterv is a Scatter in which root's sendCounts say how many elements of send
// go to each rank. It returns the caller's.
func Scatterv[T any](c *Comm, send []T, sendCounts []int, recv []T, root int) (got []T, err error) {
	p := c.plan("Scatterv", call.Scatterv, datatype.Of[T]()).rooted(root).divided(len(send), sendCounts)
	if err = varying(p, send, &recv, nil).do(); err != nil {
		return nil, err
	}
	return recv, nil
}

// Iscatterv starts a Scatterv.
func Iscatterv[T any](c *Comm, send []T, sendCounts []int, recv *[]T, root int) Request {
	p := c.plan("Iscatterv", call.Scatterv, datatype.Of[T]()).rooted(root).divided(len(send), sendCounts)
	return varying(p, send, recv, nil).start()
}

// Alltoallv is an Alltoall in which sendCounts say how many elements of send go to
// each rank. It returns what the caller was sent, and how many elements by each.
func Alltoallv[T any](c *Comm, send []T, sendCounts []int, recv []T) (got []T, counts []int, err error) {
	p := c.plan("Alltoallv", call.Alltoallv, datatype.Of[T]()).divided(len(send), sendCounts)
	if err = varying(p, send, &recv, &counts).do(); err != nil {
		return nil, nil, err
	}
	return recv, counts, nil
}

// Ialltoallv starts an Alltoallv.
func Ialltoallv[T any](c *Comm, send []T, sendCounts []int, recv *[]T, counts *[]int) Request {
	return varying(c.plan("Ialltoallv", call.Alltoallv, datatype.Of[T]()).divided(len(send), sendCounts), send, recv, counts).start()
}

// divided checks and sets how a send of n elements is divided among the ranks.
func (p *plan) divided(n int, counts []int) *plan {
	if !p.atRoot() {
		return p
	}
	if len(counts) != p.comm.Size() {
		p.refuse("sendCounts has %d entries, but there are %d ranks", len(counts), p.comm.Size())
	}
	p.SendCounts = make([]int, len(counts))
	left := n
	for rank, count := range counts {
		if count < 0 || count > left {
			p.refuse("sendCounts[%d] is %d, but send has %d of its %d elements left", rank, count, left, n)
		}
		p.SendCounts[rank], left = count*p.Type.Size, left-count
	}
	if left != 0 {
		p.refuse("sendCounts add up to %d, but send has %d elements", n-left, n)
	}
	return p
}

// varying completes the plan of a v form.
func varying[T any](p *plan, send []T, recv *[]T, counts *[]int) *plan {
	received, size := make([]int, p.comm.Size()), p.Type.Size
	p.RecvCounts = received
	switch {
	case p.Kind == call.Scatterv && !p.atRoot():
		send = nil
	case p.Kind == call.Gatherv && !p.atRoot():
		return p.buffers(datatype.Bytes(send), nil, false)
	}
	if recv == nil {
		p.refuse("the pointer for the result is nil")
		return p
	}
	p.buffers(datatype.Bytes(send), datatype.Bytes((*recv)[:cap(*recv)]), false)
	p.room, p.Recv, p.Grow = p.Recv, nil, growing(recv)
	if counts != nil {
		p.deliver = func() error {
			for rank := range received {
				received[rank] /= size
			}
			*counts = received
			return nil
		}
	}
	return p
}
