package store

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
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

// Close closes the file.
func (r *Reader) Close() error { return r.file.Close() }

// Verify checks every byte of the file, in memory that does not grow with it.
func (r *Reader) Verify() error {
	data := r.stream(headerSize, r.dataSize)
	return r.walk(func(e Entry) error {
		var sum uint32
		for left := e.Size; left > 0; {
			b, err := data.Peek(int(min(left, int64(data.Size()))))
			if err != nil {
				return cutShort(err, "data")
			}
			sum = checksum(sum, b)
			left -= int64(len(b))
			_, _ = data.Discard(len(b)) // they are buffered
		}
		return e.checkSum(sum)
	})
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
	if n, err := r.file.ReadAt(dst, e.off); n < len(dst) {
		return withPath(r.path, cutShort(err, "data"))
	}
	return withPath(r.path, e.checkSum(checksum(0, dst)))
}

func (e Entry) checkSum(sum uint32) error {
	if sum != e.sum {
		return damaged("wrong checksum for section %.64q", e.Name)
	}
	return nil
}

// walk calls visit for each entry. Each lies within the data, but the index's
// checksum is known to be right only if walk returns nil.
func (r *Reader) walk(visit func(Entry) error) (err error) {
	defer func() { err = withPath(r.path, err) }()
	var (
		dataEnd = headerSize + int64(r.dataSize)
		index   = r.stream(dataEnd, r.indexSize+sumSize)
		left    = int64(r.indexSize)
		off     = int64(headerSize)
		sum     = checksum(0, r.fields())
	)
	// take returns the next n bytes of the index, valid until it is called again.
	take := func(n int) ([]byte, error) {
		if left -= int64(n); left < 0 {
			return nil, damaged("the index is cut short")
		}
		b, err := index.Peek(n)
		if err != nil {
			return nil, cutShort(err, "index")
		}
		sum = checksum(sum, b)
		_, _ = index.Discard(n) // they are buffered
		return b, nil
	}
	for i := range r.sections {
		b, err := take(entrySize)
		if err != nil {
			return err
		}
		e, nameSize, typeSize := decodeEntry((*[entrySize]byte)(b))
		if !e.Kind.valid() {
			return damaged("section %d has unknown kind %d", i, e.Kind)
		}
		if e.Size < 0 || e.Size > dataEnd-off {
			return damaged("section %d claims %d bytes, and %d are left", i, uint64(e.Size), dataEnd-off)
		}
		if b, err = take(nameSize + typeSize); err != nil {
			return err
		}
		text := string(b)
		e.Name, e.Type, e.off = text[:nameSize], text[nameSize:], off
		off += e.Size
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

// The longest name and type must fit in a stream's buffer together.
const _ = uint(bufferSize - 2*MaxName)

func (r *Reader) stream(off int64, size uint64) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(r.file, off, int64(size)), int(min(size, bufferSize)))
}

// cutShort turns the end of the file into damage, and passes other errors on.
func cutShort(err error, part string) error {
	if errors.Is(err, io.EOF) {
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
