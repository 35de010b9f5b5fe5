package saved

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/shmrun/shmrun/internal/base/typemap"
)

// The limits on a distributed array.
const (
	maxDims     = 32
	maxElements = min(1<<50, math.MaxInt)
)

// A Part says which elements of a row-major array a rank has, and in which order.
type Part struct {
	Dims []int
	Len  int
	runs []run
}

// A run is evenly spaced pieces of the array, which ascend. It counts in elements.
type run struct {
	typemap.Run
	before int // elements of the part in earlier runs
}

func (r run) end() int { return r.Offset + (r.Count-1)*r.Stride + r.Length }

// seek returns the run's first element from index on, which must be before its end: where that
// is in the array and in the part, and how many elements lie together from there.
func (r run) seek(index int) (at, inPart, n int) {
	piece, within := 0, max(index-r.Offset, 0)
	if within >= r.Length {
		if piece, within = within/r.Stride, within%r.Stride; within >= r.Length {
			piece, within = piece+1, 0
		}
	}
	return r.Offset + piece*r.Stride + within, r.before + piece*r.Length + within, r.Length - within
}

// pieces yields each piece as a run of its own.
func (r run) pieces(yield func(run) bool) {
	for i := range r.Count {
		if !yield(run{typemap.Run{Offset: r.Offset + i*r.Stride, Length: r.Length, Count: 1}, r.before + i*r.Length}) {
			return
		}
	}
}

// Volume returns the number of elements in an array.
func Volume(dims []int) (int, error) {
	if len(dims) == 0 || len(dims) > maxDims {
		return 0, fmt.Errorf("the array has %d dimensions, but must have from 1 to %d", len(dims), maxDims)
	}
	volume := 1
	for _, dim := range dims {
		if dim < 0 || dim != 0 && volume > maxElements/dim {
			return 0, fmt.Errorf("the array's shape %v has a negative size, or more than 2^50 elements", dims)
		}
		volume *= dim
	}
	return volume, nil
}

// NewPart returns the part that a type selects, if each element takes unit bytes of it.
func NewPart(dims []int, selection *typemap.Type, unit int) (*Part, error) {
	volume, err := Volume(dims)
	if err != nil {
		return nil, err
	}
	if selection.Size != 0 && (selection.TrueLB < 0 || (selection.TrueUB-1)/unit >= volume) {
		return nil, fmt.Errorf("the part reaches outside an array of shape %v", dims)
	}
	p := &Part{Dims: slices.Clone(dims)}
	for r := range selection.Runs(0, selection.Size) {
		if r.Offset%unit != 0 || r.Length%unit != 0 || r.Stride%unit != 0 {
			return nil, errors.New("the part is not made of whole elements of the array")
		}
		next := run{typemap.Run{Offset: r.Offset / unit, Length: r.Length / unit, Count: r.Count, Stride: r.Stride / unit}, p.Len}
		if p.Len += next.Length * next.Count; r.Stride >= r.Length {
			p.runs = append(p.runs, next)
		} else {
			p.runs = slices.AppendSeq(p.runs, next.pieces)
		}
	}
	return p, nil
}

// stretch returns the part that is n elements from start on.
func stretch(dims []int, start, n int) *Part {
	if n == 0 {
		return &Part{Dims: dims}
	}
	return &Part{dims, n, []run{{Run: typemap.Run{Offset: start, Length: n, Count: 1}}}}
}

// sorted returns the runs such that each ends before the next starts.
func (p *Part) sorted() ([]run, error) {
	runs := p.runs
	if firstDescent(runs) >= 0 {
		runs = nil
		for _, r := range p.runs {
			runs = slices.AppendSeq(runs, r.pieces)
		}
		slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.Offset, b.Offset) })
	}
	if i := firstDescent(runs); i >= 0 {
		return nil, fmt.Errorf("the part has element %v twice", coordinates(p.Dims, runs[i].Offset))
	}
	return runs, nil
}

func firstDescent(runs []run) int {
	for i := 1; i < len(runs); i++ {
		if runs[i].Offset < runs[i-1].end() {
			return i
		}
	}
	return -1
}

func coordinates(dims []int, index int) []int {
	at := make([]int, len(dims))
	for d, dim := range slices.Backward(dims) {
		at[d], index = index%dim, index/dim
	}
	return at
}

// Encode returns the data of the part's selection section.
func (p *Part) Encode() (b []byte) {
	put := func(numbers ...int) {
		for _, n := range numbers {
			b = binary.AppendUvarint(b, uint64(n))
		}
	}
	put(len(p.Dims))
	put(p.Dims...)
	for _, r := range p.runs {
		put(r.Offset, r.Length, r.Count, r.Stride)
	}
	return b
}

// A selectionReader decodes a selection section as it goes. After an error it yields nothing more.
type selectionReader struct {
	data   io.ByteReader
	dims   []int
	volume int
	len    int // of the runs so far
	err    error
}

func readSelection(data io.Reader) *selectionReader {
	s := &selectionReader{data: bufio.NewReader(data)}
	s.dims = make([]int, min(s.number(), maxDims+1))
	for i := range s.dims {
		s.dims[i] = s.number()
	}
	if s.err == nil {
		s.volume, s.err = Volume(s.dims)
	}
	return s
}

func (s *selectionReader) number() int {
	n, err := binary.ReadUvarint(s.data)
	s.err = cmp.Or(s.err, err)
	return int(min(n, maxElements+1, math.MaxInt))
}

func (s *selectionReader) runs(yield func(run) bool) {
	for s.err == nil {
		r := run{typemap.Run{Offset: s.number()}, s.len}
		if errors.Is(s.err, io.EOF) {
			s.err = nil
			return
		}
		r.Length, r.Count, r.Stride = s.number(), s.number(), s.number()
		switch room := s.volume - r.Offset - r.Length; {
		case s.err != nil:
		case r.Length == 0 || r.Count == 0 || room < 0 || r.Count > 1 && (r.Stride < r.Length || r.Count-1 > room/r.Stride) || s.len > s.volume:
			s.err = fmt.Errorf("the run %+v does not fit in an array of shape %v", r.Run, s.dims)
		default:
			if s.len += r.Length * r.Count; !yield(r) {
				return
			}
		}
	}
}
