package mpi

import (
	"errors"
	"fmt"
	"io"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/progress"
)

// ReadAt fills buf from the file at a byte offset, and returns the number of
// elements read. If that is fewer than len(buf) there is an error: io.EOF itself
// at the end of the file, or one that wraps io.ErrUnexpectedEOF if the file ends
// inside an element.
func ReadAt[T any](f *File, buf []T, offset int64) (int, error) {
	return transferOf(f, "ReadAt", buf, offset).now(transfer.read)
}

// IreadAt starts a ReadAt, whose status counts the elements read. Like IwriteAt's,
// its request mixes with the rank's others in any wait, and cannot be cancelled.
func IreadAt[T any](f *File, buf []T, offset int64) Request {
	return transferOf(f, "IreadAt", buf, offset).start(transfer.read)
}

// WriteAt writes all of buf to the file at a byte offset. Writes that overlap have
// no order unless a message or a collective gives them one.
func WriteAt[T any](f *File, buf []T, offset int64) error {
	_, err := transferOf(f, "WriteAt", buf, offset).now(transfer.write)
	return err
}

// IwriteAt starts a WriteAt.
func IwriteAt[T any](f *File, buf []T, offset int64) Request {
	return transferOf(f, "IwriteAt", buf, offset).start(transfer.write)
}

// WriteOrdered writes every rank's buf, of any length, one after another in rank
// order from a byte offset that all give. It is collective, and returns the
// offset of their end once all are written.
func WriteOrdered[T any](f *File, buf []T, offset int64) (end int64, err error) {
	const name = "WriteOrdered"
	if f.comm.freed.Load() {
		return 0, f.errClosed(name)
	}
	type part struct{ offset, bytes int64 }
	t, parts := transferOf(f, name, buf, offset), make([]part, f.comm.Size())
	if err := Allgather(f.comm, []part{{offset, int64(len(t.bytes))}}, parts); err != nil {
		return 0, err
	}
	end = offset
	for rank, p := range parts {
		if p.offset != offset {
			return 0, f.comm.errorf(ErrMismatch, name, "rank %d gave offset %d, but rank %d gave %d", f.comm.Rank(), offset, rank, p.offset)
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
	_, err = t.write()
	f.transfers.Done()
	if err = f.agree(name, err); err != nil {
		return 0, err
	}
	return end, nil
}

// A transfer is one read or write.
type transfer struct {
	*File
	name   string
	typ    *datatype.Type
	bytes  []byte
	offset int64
}

func transferOf[T any](f *File, name string, buf []T, offset int64) transfer {
	return transfer{f, name, datatype.Of[T](), datatype.Bytes(buf), offset}
}

// admit checks the transfer and, if it may go ahead, counts it as in progress.
func (t transfer) admit() error {
	c := t.comm
	switch m := c.header(t.name, Undefined); {
	case t.typ.Err != nil:
		return m.Errorf(ErrType, "%w", t.typ.Err)
	case t.offset < 0:
		return m.Errorf(ErrArgument, "offset %d is negative", t.offset)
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

func (t transfer) read() (int, error) {
	n, err := t.file.ReadAt(t.bytes, t.offset)
	if errors.Is(err, io.EOF) && n%t.typ.Size != 0 {
		err = fmt.Errorf("%s ends %d bytes into a %s: %w", t.file.Name(), n%t.typ.Size, t.typ.Name, io.ErrUnexpectedEOF)
	}
	return n, err
}

func (t transfer) write() (int, error) { return t.file.WriteAt(t.bytes, t.offset) }

// finish carries out a transfer that has been admitted.
func (t transfer) finish(move func(transfer) (int, error)) (int, error) {
	n, err := move(t)
	if !errors.Is(err, io.EOF) {
		err = t.wrap(t.name, err)
	}
	return n / t.typ.Size, err
}

func (t transfer) now(move func(transfer) (int, error)) (int, error) {
	if err := t.admit(); err != nil {
		return 0, err
	}
	defer t.transfers.Done()
	return t.finish(move)
}

func (t transfer) start(move func(transfer) (int, error)) Request {
	if err := t.admit(); err != nil {
		return t.comm.failed(err)
	}
	r, complete := t.comm.rank.Pool.Begin(progress.General{})
	go func() {
		defer t.transfers.Done()
		t.turns <- struct{}{}
		n, err := t.finish(move)
		<-t.turns
		complete(Status{Source: AnySource, Tag: AnyTag, Count: n}, err)
	}()
	return t.comm.rank.lend(r, t.bytes)
}
