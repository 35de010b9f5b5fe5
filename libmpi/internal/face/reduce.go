//go:build linux

package face

import (
	"slices"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/internal/base/typemap"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
)

// reduction sets how x combines vectors like d, and returns the type of the elements that its
// kernel takes.
func (o *op) reduction(x *core.Collective, d data) *datatype.Type {
	t, bytes := d.measure()
	if o.function != 0 {
		// The vector is one element, so the core never cuts it up. A program may rely on that:
		// BLACS finds an array of indices after the values, by the length.
		x.With(o.userKernel(t, d.count))
		return &datatype.Type{ID: datatype.Byte, Size: max(bytes, 1), Name: "the datatype"}
	}
	x.Op, x.Combine = o.kind, o.kernel(t)
	return t.base.element
}

// operands returns the data as elements of a reduction.
func (d data) operands(element *datatype.Type) core.Buffer {
	t, bytes := d.measure()
	if bytes == 0 {
		return core.Buffer{Type: element}
	}
	start, count, layout := d.start(t), bytes/element.Size, t.Type
	if t.Contiguous(d.count) {
		layout = nil
	}
	if layout == nil && t.base != nil && t.base.element == element && start&address(t.base.align-1) != 0 {
		layout = typemap.Basic(element.Size, 1, 0) // the core then works on an aligned copy
	}
	if layout != nil {
		scattered := *element
		element, scattered.Map = &scattered, layout
	}
	return start.buffer(count, element)
}

// from returns data like in's for the operand of a reduction, which may be in place.
func (c *comm) from(out address, in data) data {
	if c.isInPlace(out) {
		return in
	}
	if out == in.at && !c.isInter() {
		mustBeApart(in.buffer(), in.buffer())
	}
	in.at, in.name = out, "sendbuf"
	return in
}

func reduce(out address, in data, o *op, root int, c *comm) core.Collective {
	x, isRoot, isMember := c.rooted(call.Reduce, root)
	if !isRoot && !isMember {
		return x
	}
	element := o.reduction(&x, in)
	if x.Send, x.Recv = (core.Buffer{Type: element}), (core.Buffer{Type: element}); isRoot {
		x.Recv = in.operands(element)
	} else {
		in.at = inPlace // so that only the root may ask for that
	}
	if isMember {
		x.Send = c.from(out, in).operands(element)
	}
	return x
}

func (c *comm) reduceOnAll(kind call.Kind, out address, in data, o *op) core.Collective {
	x := core.Collective{Kind: kind}
	element := o.reduction(&x, in)
	if x.Send = c.from(out, in).operands(element); kind != call.Exscan || c.core.Rank() != 0 {
		x.Recv = in.operands(element)
	}
	return x
}

// allreduce leaves the commonest arguments, aligned numbers and a predefined operation, to the
// core's own kernel. The general way would take a quarter of a small call's time.
func allreduce(out address, in data, o *op, c *comm) core.Collective {
	t, send := types.find(in.handle), out
	if c.isInPlace(out) {
		send = in.at
	}
	if t == nil || t.element == nil || kernel.Lookup(o.kind, t.element.Kind) == nil || uint(in.count-1) >= 1<<30 ||
		out == in.at || !send.isAligned(t.align) || !in.at.isAligned(t.align) {
		return c.reduceOnAll(call.Allreduce, out, in, o)
	}
	touch(send)
	touch(in.at)
	return core.Collective{Kind: call.Allreduce, Op: o.kind, Send: send.buffer(in.count, t.element), Recv: in.at.buffer(in.count, t.element)}
}

// isAligned reports whether a is a multiple of a power of two, and is neither null nor MPI_IN_PLACE.
func (a address) isAligned(to int) bool {
	return a&address(to-1) == 0 && a >= firstPage && a != inPlace
}

func scan(out address, in data, o *op, c *comm) core.Collective {
	c.mustBeInter(false)
	return c.reduceOnAll(call.Scan, out, in, o)
}

func exscan(out address, in data, o *op, c *comm) core.Collective {
	c.mustBeInter(false)
	return c.reduceOnAll(call.Exscan, out, in, o)
}

func reduceScatterBlock(out address, in data, o *op, c *comm) core.Collective {
	all := c.from(out, in).times(c.core.Size())
	if o.function != 0 {
		return c.reduceAndKeep(all, in, in.count*c.core.Rank(), o)
	}
	x := core.Collective{Kind: call.ReduceScatter}
	element := o.reduction(&x, in)
	x.Send, x.Recv = all.operands(element), in.operands(element)
	return x
}

func reduceScatter(out, at address, countArray array, t *dataType, o *op, c *comm) core.Collective {
	counts := countArray.first(c.core.Size())
	in := data{at, counts[c.core.Rank()], t.handle, "recvbuf"}
	all, before := c.from(out, in).times(0), 0
	for rank, count := range counts {
		if all.count += nonNegative(abi.ErrCount, "a count in recvcounts", count); rank < c.core.Rank() {
			before += count
		}
	}
	if !c.isInter() && slices.Min(counts) == slices.Max(counts) {
		return reduceScatterBlock(out, in, o, c)
	}
	return c.reduceAndKeep(all, in, before, o)
}

// reduceAndKeep reduces a whole vector on every rank, and keeps the part after some elements.
func (c *comm) reduceAndKeep(all, part data, before int, o *op) core.Collective {
	x := core.Collective{Kind: call.Allreduce}
	element := o.reduction(&x, all)
	x.Send = all.operands(element)
	whole, kept := datatype.Aligned(len(x.Send.Bytes())), part.buffer()
	x.Recv, x.Extra = element.Over(whole), &core.Extra{Deliver: func([]int) error {
		kept.Type.Store(kept.Bytes(), kept.Bytes(), whole[len(whole)/max(all.count, 1)*before:])
		return nil
	}}
	return x
}

func reduceLocal(in address, inout data, o *op) {
	var x core.Collective
	element, first := o.reduction(&x, inout), inout
	first.at, first.name = in, "inbuf"
	a, b := first.operands(element), inout.operands(element)
	if a.Count == 0 {
		return
	}
	if a.Addr == b.Addr {
		raise(abi.ErrBuffer, "inbuf and inoutbuf are the same memory")
	}
	result := packed(b)
	x.Combine(result, packed(a), result)
	if b.Type.Map != nil {
		b.Type.Store(b.Bytes(), b.Bytes(), result)
	}
}

// packed returns a buffer's memory if that is contiguous, and otherwise a packed copy.
func packed(b core.Buffer) []byte {
	if b.Type.Map == nil {
		return b.Bytes()
	}
	return b.Type.PackedCopy(b.Bytes())
}
