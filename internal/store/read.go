package store

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/bits"
	"os"
	"slices"
)

// A Reader reads one rank's file. It is safe for concurrent use.
type Reader struct {
	path string
	file File
	header
}

// Open opens one rank's file of generation g, and checks that it is that file
// and has the right length. The caller closes the Reader.
func (d Dir) Open(g Generation, rank int) (*Reader, error) {
	if err := g.check(rank); err != nil {
		return nil, err
	}
	path := d.rankPath(g.Number, rank)
	f, err := d.openExisting(path)
	if err != nil {
		return nil, err
	}
	h, err := readHeader(f, g, rank)
	if err != nil {
		return nil, errors.Join(withPath(path, err), f.Close())
	}
	return &Reader{path, f, h}, nil
}

// openExisting opens a file whose absence is damage.
func (d Dir) openExisting(path string) (File, error) {
	f, err := d.fs.OpenFile(path, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, withPath(path, damaged("the file is missing"))
	}
	return f, err
}

// readStart returns the first n bytes of f, or all of a shorter file.
func readStart(f File, n int) ([]byte, error) {
	b := make([]byte, n)
	n, err := f.ReadAt(b, 0)
	return b[:n], ignore(err, io.EOF)
}

func readHeader(f File, g Generation, rank int) (header, error) {
	size, err := f.Size()
	if err != nil {
		return header{}, err
	}
	b, err := readStart(f, headerSize)
	if err != nil {
		return header{}, err
	}
	h, err := decodeHeader(b, size)
	switch {
	case err != nil:
		return header{}, err
	case h.gen.Run != g.Run:
		return header{}, damaged("belongs to another run")
	case h.gen != g || h.rank != rank:
		return header{}, damaged("belongs to rank %d of %d in generation %d", h.rank, h.gen.Ranks, h.gen.Number)
	}
	return h, nil
}

// Size returns the size of the file's data.
func (r *Reader) Size() int64 { return int64(r.dataSize) }

// Close closes the file.
func (r *Reader) Close() error { return r.file.Close() }

// Verify checks every byte of the file, in memory that does not grow with its data.
func (r *Reader) Verify() error { return r.VerifyShare(0, 1) }

// VerifyShare checks the index, and one of n shares of the data, which have about one size.
// Share i of n is the same as shares ki to ki+k-1 of kn, so readers may divide theirs as they like.
func (r *Reader) VerifyShare(share, n int) error {
	var (
		from, to = r.boundary(share, n), r.boundary(share+1, n)
		data     *bufio.Reader // from the first piece that starts in the share
	)
	return r.walk(func(e Entry) error {
		for start, size := range e.pieces {
			if at := e.off + start; at < from || at >= to {
				continue
			} else if data == nil {
				data = r.stream(at, headerSize+int64(r.dataSize)-at)
			}
			sum, err := checksumNext(data, size)
			if err := cmp.Or(cutShort(err, "data"), e.checkSum(start, sum)); err != nil {
				return err
			}
		}
		return nil
	})
}

// boundary returns the offset at which a share starts.
func (r *Reader) boundary(share, n int) int64 {
	high, low := bits.Mul64(r.dataSize+1, uint64(share))
	start, _ := bits.Div64(high, low, uint64(n))
	return headerSize + int64(start)
}

// checksumNext returns the checksum of a stream's next n bytes.
func checksumNext(stream *bufio.Reader, n int64) (sum uint32, _ error) {
	for n > 0 {
		b, err := stream.Peek(int(min(n, int64(stream.Size()))))
		if err != nil {
			return 0, err
		}
		sum, n = checksum(sum, b), n-int64(len(b))
		_, _ = stream.Discard(len(b)) // they are buffered
	}
	return sum, nil
}

// Sections lists the file's sections in the order in which they were written.
// It checks the list, but does not read the data.
func (r *Reader) Sections() ([]Entry, error) {
	entries := make([]Entry, 0, r.sections) // Open has checked this count against the file's size
	err := r.walk(func(e Entry) error {
		entries = append(entries, e)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return entries, nil
}

// Read reads e, one of r's Sections, straight into dst, whose length must be
// e.Size, and checks it. After an error dst may hold anything, so call Verify
// before reading over live state.
func (r *Reader) Read(e Entry, dst []byte) error {
	if int64(len(dst)) != e.Size {
		return fmt.Errorf("%s: section %.64q has %d bytes, not %d", r.path, e.Name, e.Size, len(dst))
	}
	for start, size := range e.pieces {
		piece := dst[start:][:size]
		if err := r.ReadPart(e, piece, start); err != nil {
			return err
		}
		if err := e.checkSum(start, checksum(0, piece)); err != nil {
			return withPath(r.path, err)
		}
	}
	return nil
}

// ReadPart fills dst from a byte of e's data on. It checks no checksum, so the file must
// have been verified.
func (r *Reader) ReadPart(e Entry, dst []byte, start int64) error {
	if n, err := r.Data(e).ReadAt(dst, start); n < len(dst) {
		return withPath(r.path, cutShort(err, "data"))
	}
	return nil
}

// Data returns a reader of e's data. Like ReadPart, it checks no checksum.
func (r *Reader) Data(e Entry) *io.SectionReader { return io.NewSectionReader(r.file, e.off, e.Size) }

// walk calls visit for each entry. Each lies within the data, but the index's
// checksum is known to be right only if walk returns nil.
func (r *Reader) walk(visit func(Entry) error) (err error) {
	defer func() { err = withPath(r.path, err) }()
	var (
		dataEnd = headerSize + int64(r.dataSize)
		left    = int64(r.indexSize)
		index   = r.stream(dataEnd, left+sumSize)
		off     = int64(headerSize)
		sum     = checksum(0, r.fields())
		taken   []byte
	)
	take := func(n int64) ([]byte, error) {
		if left -= n; left < 0 {
			return nil, damaged("the index is cut short")
		}
		taken = slices.Grow(taken[:0], int(n))[:n]
		_, err := io.ReadFull(index, taken)
		sum = checksum(sum, taken)
		return taken, cutShort(err, "index")
	}
	for range r.sections {
		e, err := decodeEntry(r.version, dataEnd-off, take)
		if err != nil {
			return err
		}
		e.off, off = off, off+e.Size
		if err := visit(e); err != nil {
			return err
		}
	}
	if left != 0 || off != dataEnd {
		return damaged("%d bytes belong to no section", left+dataEnd-off)
	}
	b, err := index.Peek(sumSize)
	if err != nil {
		return cutShort(err, "index")
	}
	if le.Uint32(b) != sum {
		return damaged("wrong checksum for the index")
	}
	return nil
}

func (r *Reader) stream(off, size int64) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(r.file, off, size), int(min(size, bufferSize)))
}

// cutShort turns the end of the file into damage, and passes other errors on.
func cutShort(err error, part string) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return damaged("the %s is cut short", part)
	}
	return err
}

// Verify checks every byte of every rank's file of g, one after another.
func (d Dir) Verify(g Generation) error { return d.eachRank(g, (*Reader).Verify) }

// checkHeaders checks that g's rank files are all there, with the right lengths.
func (d Dir) checkHeaders(g Generation) error {
	return d.eachRank(g, func(*Reader) error { return nil })
}

func (d Dir) eachRank(g Generation, visit func(*Reader) error) error {
	if err := g.check(0); err != nil {
		return err
	}
	for rank := range g.Ranks {
		r, err := d.Open(g, rank)
		if err != nil {
			return err
		}
		if err := errors.Join(visit(r), r.Close()); err != nil {
			return err
		}
	}
	return nil
}
