package store

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
)

// bufferSize is how much of a file is gathered for one system call. Larger
// sections bypass the buffer.
const bufferSize = 256 << 10

// Write writes one rank's file of generation g and makes its contents durable.
// Each rank may write once in a generation. Write borrows the sections' Data,
// which must not change until it returns, and makes no copy of a large one.
// What a failed Write leaves is for [Owner.Abandon] to remove.
func (d Dir) Write(g Generation, rank int, sections []Section) error {
	h, err := newHeader(g, rank, sections)
	if err != nil {
		return err
	}
	if err := ignore(d.fs.Mkdir(d.genPath(g.Number)), fs.ErrExist); err != nil {
		return err
	}
	if f, err := d.fs.OpenFile(d.filePath(g.Number, manifestName), os.O_RDONLY); err == nil {
		return errors.Join(fmt.Errorf("%s: already committed", d.genPath(g.Number)), f.Close())
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Every rank makes sure of the pending file, so none waits for another.
	if err := touch(d.fs, d.filePath(g.Number, pendingName)); err != nil {
		return err
	}
	return writeFile(d.fs, d.rankPath(g.Number, rank), os.O_CREATE|os.O_EXCL, func(w io.Writer) error {
		return writeSections(w, h, sections)
	})
}

func newHeader(g Generation, rank int, sections []Section) (header, error) {
	if err := g.check(rank); err != nil {
		return header{}, err
	}
	if len(sections) > MaxSections {
		return header{}, fmt.Errorf("rank %d has %d values and messages to save; the limit is %d", rank, len(sections), MaxSections)
	}
	h := header{gen: g, rank: rank, sections: uint32(len(sections))}
	for _, s := range sections {
		if err := s.check(); err != nil {
			return header{}, err
		}
		h.dataSize += uint64(len(s.Data))
		h.indexSize += uint64(entrySize(s))
	}
	return h, nil
}

func writeSections(file io.Writer, h header, sections []Section) error {
	// The index comes last so that checksums can be taken while the kernel copies.
	index := make([]byte, 0, h.indexSize+sumSize)
	var indexing sync.WaitGroup
	indexing.Go(func() {
		for _, s := range sections {
			index = appendEntry(index, s)
		}
		index = le.AppendUint32(index, checksum(checksum(0, h.fields()), index))
	})

	// The first error sticks, and Flush returns it.
	w := bufio.NewWriterSize(file, int(min(h.fileSize(), bufferSize)))
	_, _ = w.Write(seal(rankMagic, h.fields()))
	for _, s := range sections {
		_, _ = w.Write(s.Data)
	}
	indexing.Wait()
	_, _ = w.Write(index)
	return w.Flush()
}
