//go:build linux

package face

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/typemap"
	"github.com/shmrun/shmrun/internal/checkpoint"
	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
	"github.com/shmrun/shmrun/mpi"
)

// checkpoints is the state of the calls in shmrun_ckpt.h. Opening is collective, so it and
// the registering wait for shmrun_ckpt_restore.
var checkpoints = struct {
	*checkpoint.Checkpointer
	setUp   []func()
	regions map[string]*region
	stopped bool
}{regions: map[string]*region{}}

const perRank, replicated = store.PerRank, store.Replicated

// A region is registered memory, as the program last described it.
type region struct {
	scope    store.Scope
	element  reflect.Type
	at       address
	count    int // of datatype; a list's capacity
	datatype *dataType

	length   ref // a list's
	restored int // what Restore has put in a list

	dims []int         // an array's, in C's order
	part *typemap.Type // nil if the rank has none of it
}

// stopJob is the panic of a call whose checkpoint has stopped the job.
type stopJob struct{}

func newRegion(scope store.Scope, buf address, count int, t *dataType) *region {
	data{buf, count, t.handle, "buf"}.buffer() // checks them
	return &region{scope: scope, element: leafOf(t), at: buf, count: count, datatype: t}
}

// buffer returns the region's first elements, whose datatype the program may have freed.
func (r *region) buffer(count int) datatype.Buffer {
	t := r.datatype
	switch start := r.at.plus(t.TrueLB); {
	case count*t.Size == 0:
		return datatype.Buffer{Type: bytesType}
	case t.Contiguous(count):
		return start.buffer(count*t.Size, bytesType)
	default:
		return start.buffer(count*t.Size, &t.scattered)
	}
}

func (r *region) locate(restoring int) (p checkpoint.Place, err error) {
	count := r.count
	switch r.scope {
	case store.List:
		if count, r.restored = restoring, restoring; restoring < 0 {
			count = r.length.get()
		}
		if count < 0 || count > r.count {
			return p, fmt.Errorf("the rank's part of the list has %d elements, and its capacity is %d", count, r.count)
		}
	case store.Distributed:
		p.Part, err = saved.NewPart(r.dims, r.part, int(r.element.Size()))
	}
	p.Elements = r.buffer(count)
	return p, err
}

// register adds the region, or puts it in place of the one that has its name.
func (r *region) register(call, name string) {
	self()
	switch old := checkpoints.regions[name]; {
	case old == nil && checkpoints.Checkpointer != nil:
		raise(abi.ErrArg, "%.64q was not registered before shmrun_ckpt_restore", name)
	case old == nil:
		checkpoints.regions[name] = r
		checkpoints.setUp = append(checkpoints.setUp, func() {
			count := r.count * r.datatype.Size / int(r.element.Size())
			checkpoints.RegisterMapped(call, name, checkpoint.Mapped{Scope: r.scope, Element: r.element, Count: count, Locate: r.locate})
		})
	case old.scope != r.scope || old.element != r.element:
		raise(abi.ErrArg, "%.64q is already a %v of %v", name, old.scope, old.element)
	default:
		*old = *r
	}
}

func ckptRegister(call string, scope store.Scope, name string, buf address, count int, t *dataType) {
	newRegion(scope, buf, count, t).register(call, name)
}

func ckptRegisterList(call, name string, buf address, capacity int, length ref, t *dataType) {
	r := newRegion(store.List, buf, capacity, t)
	if t.Size == 0 {
		raise(abi.ErrType, "the datatype is empty")
	}
	r.element, r.length = elementOf(t), length
	r.register(call, name)
}

func ckptRegisterDistributed(call, name string, buf address, count int, t *dataType, ndims int, dims array, order int, part *dataType) {
	r := newRegion(store.Distributed, buf, count, t)
	switch r.dims, r.part = dims.first(ndims), part.Type; {
	case order != abi.OrderC && order != abi.OrderFortran:
		raise(abi.ErrArg, "order is %d, which is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN", order)
	case count == 0:
		r.part = new(typemap.Type)
	case t.base == nil || t.base != part.base || t.Leaf == typemap.Mixed:
		raise(abi.ErrType, "datatype and part are not made of one and the same predefined type")
	case count*t.Size != part.Size:
		raise(abi.ErrType, "the buffer has %d bytes, but part has %d", count*t.Size, part.Size)
	}
	if t.base != nil && t.base.Size != 0 {
		r.element = elementOf(t.base) // even if t is empty, or is made of pairs such as MPI_2INT
	}
	if order == abi.OrderFortran {
		slices.Reverse(r.dims)
	}
	r.register(call, name)
}

func ckptRequire(name string, buf address, count int, t *dataType) {
	if self(); checkpoints.Checkpointer != nil {
		raise(abi.ErrArg, "shmrun_ckpt_restore has already been called")
	}
	r := newRegion(perRank, buf, count, t)
	b := r.buffer(count)
	n := b.Count / int(r.element.Size())
	value := reflect.MakeSlice(reflect.SliceOf(r.element), n, n)
	if b.Type.Load(datatype.BytesOf(value), b.Bytes(), b.Bytes()); n == 1 {
		value = value.Index(0)
	}
	checkpoints.setUp = append(checkpoints.setUp, func() { checkpoints.Require(name, value) })
}

func ckptRestore(restored ref) {
	if checkpoints.Checkpointer == nil {
		checkpoints.Checkpointer = must(checkpoint.Open((*mpi.Comm)(self().World()), checkpoint.Defaults()))
		for _, step := range checkpoints.setUp {
			step()
		}
	}
	found := must(checkpoints.Restore())
	for _, r := range checkpoints.regions {
		if found && r.scope == store.List {
			r.length.set(r.restored)
		}
	}
	restored.setFlag(found)
}

func ckptPoint()             { checkUnlessStopped(opened().Point()) }
func ckptSave()              { checkUnlessStopped(opened().Save()) }
func ckptRequested(flag ref) { flag.setFlag(opened().Requested()) }

func opened() *checkpoint.Checkpointer {
	if checkpoints.Checkpointer == nil {
		raise(abi.ErrOther, "shmrun_ckpt_restore has not been called")
	}
	return checkpoints.Checkpointer
}

func checkUnlessStopped(err error) {
	if err != nil && errors.Is(err, fault.ErrStopped) {
		checkpoints.stopped = true
		panic(stopJob{})
	}
	check(err)
}
