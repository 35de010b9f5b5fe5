package saved

import (
	"encoding/binary"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/store"
)

// slabSize is how much of an array writeWhole holds at a time.
const slabSize = 32 << 20

// NPY returns what writes a raw value in NumPy's format: a distributed array or a list whole, and
// any other as a rank had it.
func (c *Checkpoint) NPY(rank int, name string) (write func(io.Writer) error, _ error) {
	e, err := c.Find(rank, name)
	if err != nil {
		return nil, err
	}
	if e.Kind != store.Raw {
		return nil, fmt.Errorf("%q is a %.200q, but only a slice or an array of elements without pointers can be exported", name, e.Type)
	}
	if e.Scope == store.Distributed || e.Scope == store.List {
		if e.Dtype == "" {
			return nil, e.impossible("has no dtype")
		}
		return func(w io.Writer) error { return c.writeWhole(w, e) }, nil
	}
	dtype, count := e.Dtype, int(e.Count)
	if dtype == "" {
		t := scalarOf(e.Shape &^ NilSlice)
		if t == nil {
			return nil, fmt.Errorf("%q is in format 1, which does not describe the fields of a %.200q; resume the job and let it save again", name, e.Type)
		}
		dtype, count = dtypeOf(t), int(e.Size/int64(t.Size()))
	}
	return func(w io.Writer) error {
		file, err := c.file(e.Rank)
		if err == nil {
			_, err = io.Copy(w, io.MultiReader(npyHeader(dtype, []int{count}), file.Data(e.Entry)))
		}
		return err
	}, nil
}

// writeWhole exports a distributed array or a list.
func (c *Checkpoint) writeWhole(w io.Writer, e Entry) error {
	total, size, err := c.total(e)
	dims := []int{total}
	if err == nil && e.Scope == store.Distributed {
		dims, err = c.Dims(e)
	}
	if err != nil {
		return err
	}
	if _, err := io.Copy(w, npyHeader(e.Dtype, dims)); err != nil || total == 0 {
		return err
	}
	each := min(max(slabSize/size, 1), total)
	slab := make([]byte, each*size)
	for start := 0; start < total && err == nil; start += each {
		var v Value
		if v, err = c.Stretch(e, size, func(int) (int, int) { return start, min(each, total-start) }); err == nil {
			err = v.Read(datatype.BufferOf(slab[:v.Len*size]))
		}
		if err == nil {
			_, err = w.Write(slab[:v.Len*size])
		}
	}
	return err
}

// npyHeader returns a file's start, in version 3, which lets field names be UTF-8.
func npyHeader(dtype string, dims []int) io.Reader {
	var shape string
	for _, dim := range dims {
		shape += fmt.Sprint(dim, ",")
	}
	// An element that is an array adds its dimensions to the file's.
	if at := strings.LastIndex(dtype, ",("); dtype[0] == '(' && at > 0 {
		dtype, shape = dtype[1:at], shape+strings.TrimRight(dtype[at+2:], ")")
	}
	const magic, align = "\x93NUMPY\x03\x00", 64
	text := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': (%s)}", dtype, shape)
	text += strings.Repeat(" ", align-1-(len(magic)+4+len(text))%align) + "\n"
	return strings.NewReader(string(binary.LittleEndian.AppendUint32([]byte(magic), uint32(len(text)))) + text)
}

// scalarOf returns a type that has a layout, or nil if that is not a scalar's.
func scalarOf(layout uint64) reflect.Type {
	for _, t := range datatype.Scalars {
		if uint64(datatype.For(t).ID) == layout {
			return t
		}
	}
	return nil
}
