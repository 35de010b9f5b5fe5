package core

import (
	"errors"
	"fmt"
	"io"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// A Direction says whether a transfer reads or writes.
type Direction bool

// The directions.
const (
	Read  Direction = false
	Write Direction = true
)

// Transfer reads or writes all of b at a byte offset, and returns how many elements it moved.
func (f *File) Transfer(name string, d Direction, b Buffer, offset int64) (int, error) {
	t := transfer{f, name, d, b.Type, b.Bytes(), offset}
	if err := t.admit(); err != nil {
		return 0, err
	}
	defer f.transfers.Done()
	return t.finish()
}

// StartTransfer starts a Transfer, whose status counts the elements.
func (f *File) StartTransfer(name string, d Direction, b Buffer, offset int64) Request {
	t := transfer{f, name, d, b.Type, b.Bytes(), offset}
	if err := t.admit(); err != nil {
		return f.comm.Failed(err)
	}
	r, complete := f.comm.rank.Pool.Begin(progress.General{})
	go func() {
		defer f.transfers.Done()
		f.turns <- struct{}{}
		n, err := t.finish()
		<-f.turns
		complete(Status{Source: request.AnySource, Tag: request.AnyTag, Count: n}, err)
	}()
	return f.comm.rank.lend(r, t.bytes)
}

// WriteOrdered is a collective that writes every rank's b in rank order, and returns the
// offset of their end.
func (f *File) WriteOrdered(b Buffer, offset int64) (end int64, err error) {
	const name = "WriteOrdered"
	if f.comm.freed.Load() {
		return 0, f.errClosed(name)
	}
	type part struct{ offset, bytes int64 }
	t, parts := transfer{f, name, Write, b.Type, b.Bytes(), offset}, make([]part, f.comm.Size())
	ours := []part{{offset, int64(len(t.bytes))}}
	if err := f.comm.Do(&Collective{Name: "Allgather", Kind: call.Allgather, Send: datatype.BufferOf(ours), Recv: datatype.BufferOf(parts)}); err != nil {
		return 0, err
	}
	end = offset
	for rank, p := range parts {
		if p.offset != offset {
			return 0, f.comm.Errorf(fault.ErrMismatch, name, "rank %d gave offset %d, but rank %d gave %d", f.comm.Rank(), offset, rank, p.offset)
		}
		if rank == f.comm.Rank() && offset >= 0 {
			t.offset = end
		}
		end += p.bytes
	}
	if err = t.admit(); err != nil {
		_ = f.agree(name, err) // for the others; our own error already names us
		return 0, err
	}
	_, err = t.move()
	f.transfers.Done()
	if err = f.agree(name, err); err != nil {
		return 0, err
	}
	return end, nil
}

// A transfer is one read or write.
type transfer struct {
	*File
	name      string
	direction Direction
	typ       *datatype.Type
	bytes     []byte
	offset    int64
}

// admit checks the transfer and, if it may go ahead, counts it as in progress.
func (t transfer) admit() error {
	c := t.comm
	switch m := c.header(t.name, request.Undefined); {
	case t.typ.Err != nil:
		return m.Errorf(fault.ErrType, "%w", t.typ.Err)
	case t.offset < 0:
		return m.Errorf(fault.ErrArgument, "offset %d is negative", t.offset)
	case c.ctx != nil && c.ctx.Err() != nil:
		return m.Canceled()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return t.errClosed(t.name)
	}
	t.transfers.Add(1)
	return nil
}

func (t transfer) move() (bytes int, _ error) {
	if t.direction == Write {
		return t.file.WriteAt(t.bytes, t.offset)
	}
	n, err := t.file.ReadAt(t.bytes, t.offset)
	if errors.Is(err, io.EOF) && n%t.typ.Size != 0 {
		err = fmt.Errorf("%s ends %d bytes into a %s: %w", t.file.Name(), n%t.typ.Size, t.typ.Name, io.ErrUnexpectedEOF)
	}
	return n, err
}

// finish carries out a transfer that has been admitted.
func (t transfer) finish() (int, error) {
	n, err := t.move()
	if !errors.Is(err, io.EOF) {
		err = t.wrap(t.name, err)
	}
	return n / t.typ.Size, err
}
