package mpi

import (
	"io/fs"

	"github.com/shmrun/shmrun/internal/base/view"
	"github.com/shmrun/shmrun/internal/core"
)

// A File is one file that all the ranks of a communicator have open. Elements
// are stored as they lie in memory, at offsets that count bytes.
//
// A collective call on a File fails on every rank if it fails on any. A rank that
// failed gets its own error. The others get the lowest such rank's, which errors.Is
// treats like the original.
type File core.File

func (f *File) core() *core.File { return (*core.File)(f) }

// OpenFile is a collective os.OpenFile, for which every rank gives the same name
// and flag. The file is created or truncated once, before any rank has it.
// os.O_APPEND is refused, since all writes are at offsets. The file's calls end
// with c's context.
func OpenFile(c *Comm, name string, flag int, perm fs.FileMode) (*File, error) {
	f, err := core.OpenFile(c.core(), name, flag, perm)
	return (*File)(f), err
}

// Size returns the file's length in bytes.
func (f *File) Size() (int64, error) { return f.core().Size() }

// Sync returns once the writes that had completed on any rank when it called Sync
// are on the disk. It is collective.
func (f *File) Sync() error { return f.core().Sync() }

// Close refuses new reads and writes, waits for those in progress, and closes the
// file. It is collective, so afterwards any rank sees what all have written.
func (f *File) Close() error { return f.core().Close() }

// ReadAt fills buf from the file at a byte offset, and returns the number of
// elements read. If that is fewer than len(buf) there is an error: io.EOF itself
// at the end of the file, or one that wraps io.ErrUnexpectedEOF if the file ends
// inside an element.
func ReadAt[T any](f *File, buf []T, offset int64) (int, error) {
	return f.core().Transfer("ReadAt", core.Read, buffer(buf), offset)
}

// IreadAt starts a ReadAt, whose status counts the elements read. Like IwriteAt's,
// its request mixes with the rank's others in any wait, and cannot be cancelled.
func IreadAt[T any](f *File, buf []T, offset int64) Request {
	return f.core().StartTransfer("IreadAt", core.Read, buffer(buf), offset)
}

// WriteAt writes all of buf to the file at a byte offset. Writes that overlap have
// no order unless a message or a collective gives them one.
func WriteAt[T any](f *File, buf []T, offset int64) error {
	_, err := f.core().Transfer("WriteAt", core.Write, buffer(buf), offset)
	return err
}

// IwriteAt starts a WriteAt.
func IwriteAt[T any](f *File, buf []T, offset int64) Request {
	return f.core().StartTransfer("IwriteAt", core.Write, buffer(buf), offset)
}

// WriteOrdered writes every rank's buf, of any length, one after another in rank
// order from a byte offset that all give. It is collective, and returns the
// offset of their end once all are written.
func WriteOrdered[T any](f *File, buf []T, offset int64) (end int64, err error) {
	return f.core().WriteOrdered(buffer(buf), offset)
}

// WriteView writes the elements of buf that memory selects to those that file selects,
// in order, of an array of T that starts at a byte offset. The views have the same Len,
// and file repeats no element. Ranks that each hold a block of a global array write
// the whole with a [Subarray] each.
//
// It is collective, and returns once every rank's elements are written. A rank that has
// none gives zero Views. Small pieces are merged across the ranks into large writes, but
// no other byte of the file is touched. Where two ranks' elements overlap, what the file
// holds is undefined.
func WriteView[T any](f *File, buf []T, memory, file View, offset int64) error {
	return f.core().TransferView("WriteView", core.Write, buffer(buf), view.Shape(memory), view.Shape(file), offset)
}

// ReadView is the inverse of WriteView. Here file may repeat an element, and memory may
// not. If the file ends before one of the elements, the error wraps io.ErrUnexpectedEOF.
func ReadView[T any](f *File, buf []T, memory, file View, offset int64) error {
	return f.core().TransferView("ReadView", core.Read, buffer(buf), view.Shape(memory), view.Shape(file), offset)
}
