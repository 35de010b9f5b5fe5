package saved

import (
	"fmt"
	"slices"
	"sort"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/store"
)

// Dims returns the shape of the distributed array that e is a part of.
func (c *Checkpoint) Dims(e Entry) ([]int, error) {
	file, err := c.file(e.Rank)
	if err != nil {
		return nil, err
	}
	s := readSelection(file.Data(e.selection))
	return s.dims, e.checkSelection(s)
}

func (e Entry) checkSelection(s *selectionReader) error {
	if s.err != nil {
		return e.impossible("has a bad selection: " + s.err.Error())
	}
	return nil
}

// Fit fails unless a part can be read from the distributed array that e is a part of.
func (c *Checkpoint) Fit(e Entry, p *Part) error {
	dims, err := c.Dims(e)
	if err == nil && !slices.Equal(dims, p.Dims) {
		err = fmt.Errorf("%w: it was saved with the shape %v, and now has %v", fault.ErrMismatch, dims, p.Dims)
	}
	return err
}

// ReadPart fills dst with a part of the array of which e is another part. Elements have the given
// size. It starts with e's file, which is the only one that it needs if the parts are the same.
func (c *Checkpoint) ReadPart(e Entry, p *Part, dst datatype.Buffer, size int) error {
	wanted, err := p.sorted()
	if err != nil {
		return fmt.Errorf("%w: %w", fault.ErrArgument, err)
	}
	t := newTransfer(dst, size)
	for i := 0; i < c.Ranks && t.done < p.Len; i++ {
		from, err := c.sibling(e, (e.Rank+i)%c.Ranks)
		if err != nil {
			return err
		}
		if err := c.readCommon(from, wanted, t); err != nil {
			return err
		}
	}
	if t.done != p.Len {
		return e.impossible(fmt.Sprintf("gives %d elements for a part that has %d", t.done, p.Len))
	}
	return nil
}

// readCommon transfers the elements that are both in e and in some sorted runs.
func (c *Checkpoint) readCommon(e Entry, wanted []run, t *transfer) error {
	file, err := c.file(e.Rank)
	if err != nil {
		return err
	}
	t.begin(file, e.Entry)
	s := readSelection(file.Data(e.selection))
	for held := range s.runs {
		if int64(s.len) > e.Size/int64(t.size) {
			return e.impossible("has fewer elements than its selection")
		}
		// Each side in turn skips to the other's next element.
		for index, end, rest := held.Offset, held.end(), wanted; index < end && len(rest) != 0; {
			if index >= rest[0].end() {
				rest = skip(rest, index)
				continue
			}
			at, to, room := rest[0].seek(index)
			if at >= end {
				break
			}
			var from, n int
			if index, from, n = held.seek(at); index == at {
				n = min(n, room)
				t.add(from, to, n)
				index += n
			}
		}
	}
	if err := t.flush(); err != nil {
		return err
	}
	return e.checkSelection(s)
}

// skip drops the sorted runs that end by index, in time that grows with the logarithm of their number.
func skip(runs []run, index int) []run {
	n := 1
	for n < len(runs) && runs[n].end() <= index {
		n *= 2
	}
	return runs[sort.Search(min(n, len(runs)), func(i int) bool { return runs[i].end() > index }):]
}

// A transfer copies elements from sections to a buffer. It gathers those that lie close
// together in a section into one read.
type transfer struct {
	buffer datatype.Buffer
	size   int // of an element
	done   int // elements
	err    error

	file    *store.Reader
	section store.Entry
	pending []segment // ascending in the section
	scratch []byte
}

// A segment is n bytes, at an offset in the section and at one in the buffer's packed form.
type segment struct{ from, to, n int }

const (
	maxRead = 256 << 10 // which stays in the cache
	maxGap  = 4 << 10   // to read through, as a system call costs about as much
)

func newTransfer(dst datatype.Buffer, size int) *transfer {
	return &transfer{buffer: dst, size: size, scratch: make([]byte, min(maxRead, len(dst.Bytes())+maxGap))}
}

func (t *transfer) begin(file *store.Reader, section store.Entry) { t.file, t.section = file, section }

// add has n elements copied by the next flush, at the latest.
func (t *transfer) add(from, to, n int) {
	t.done += n
	for from, to, n = from*t.size, to*t.size, n*t.size; n > 0; {
		next := segment{from, to, min(n, len(t.scratch))}
		if len(t.pending) != 0 {
			last := t.pending[len(t.pending)-1]
			if from-last.from-last.n > maxGap || from+next.n-t.pending[0].from > len(t.scratch) {
				_ = t.flush() // the error sticks
			}
		}
		t.pending = append(t.pending, next)
		from, to, n = from+next.n, to+next.n, n-next.n
	}
}

func (t *transfer) flush() error {
	pending, all := t.pending, t.buffer.Bytes()
	if t.pending = t.pending[:0]; len(pending) == 0 || t.err != nil {
		return t.err
	}
	first, last := pending[0], pending[len(pending)-1]
	if len(pending) == 1 && t.buffer.Type.Map == nil {
		t.err = t.file.ReadPart(t.section, all[first.to:][:first.n], int64(first.from))
		return t.err
	}
	if t.err = t.file.ReadPart(t.section, t.scratch[:last.from+last.n-first.from], int64(first.from)); t.err == nil {
		for _, s := range pending {
			t.buffer.Type.Store(all, all[s.to:], t.scratch[s.from-first.from:][:s.n])
		}
	}
	return t.err
}
