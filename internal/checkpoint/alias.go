package checkpoint

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/internal/store"
)

// An alias is a pointer or slice that shares memory with another, as own does after
// own := all[:1]. Both are saved in full. A checkpoint lists its aliases as well, so
// that Restore can make them share memory again wherever the values end up.
//
// Ref is the alias, and Host the value that it lies in. The fields and their names are
// part of the format.
type alias struct {
	Ref, Host path

	// Within leads from Host to what Ref points to, or to its first element. It is
	// empty if they overlap in a way that Restore cannot set up.
	Within []int
	// Cap is a slice's capacity, or zero if it extends to the end of Host's capacity.
	Cap int
}

// aliasLabel returns the label of the section that lists them. No registered name is empty.
func aliasLabel() store.Label {
	label, _ := saved.LabelOf("", reflect.TypeFor[[]alias]()) // the type can be encoded
	return label
}

// A region is a reference to memory, and where it was found.
type region struct {
	extent
	path
	ref reflect.Value
}

// aliases lists the aliases in the registered state as it is now.
func (c *Checkpointer) aliases() (list []alias) {
	shared := c.sharedExtents()
	if len(shared) == 0 {
		return nil
	}
	var regions []region
	c.references(func(p path, ref reflect.Value) {
		e := extentOf(ref)
		i, _ := slices.BinarySearchFunc(shared, e.start+1, func(s extent, end uintptr) int { return cmp.Compare(s.end, end) })
		if i < len(shared) && shared[i].overlaps(e) {
			regions = append(regions, region{e, path{p.Name, slices.Clone(p.Steps)}, ref})
		}
	})
	slices.SortStableFunc(regions, outerFirst)
	var outer region
	for _, r := range regions {
		if r.start < outer.end {
			list = append(list, c.aliasOf(r, outer))
		}
		if r.end > outer.end {
			outer = r
		}
	}
	return list
}

// sharedExtents returns, in order, the ranges of memory in which references overlap.
// Finding them first means that only the references in them need a path allocated.
func (c *Checkpointer) sharedExtents() (shared []extent) {
	n := 0
	c.references(func(path, reflect.Value) { n++ })
	all := make([]extent, 0, n)
	c.references(func(_ path, ref reflect.Value) { all = append(all, extentOf(ref)) })
	slices.SortFunc(all, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	for len(all) > 0 {
		stretch, n := all[0], 1
		for ; n < len(all) && all[n].start < stretch.end; n++ {
			stretch.end = max(stretch.end, all[n].end)
		}
		if all = all[n:]; n > 1 {
			shared = append(shared, stretch)
		}
	}
	return shared
}

// outerFirst orders regions so that each comes after any that contains it. Of two
// with one extent, the outer is a registered variable, or has the larger elements,
// or has more room.
func outerFirst(a, b region) int {
	if a.extent != b.extent {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end))
	}
	return cmp.Or(cmp.Compare(min(len(a.Steps), 1), min(len(b.Steps), 1)),
		cmp.Compare(b.ref.Type().Elem().Size(), a.ref.Type().Elem().Size()),
		cmp.Compare(identityOf(b.ref).capacity, identityOf(a.ref).capacity))
}

func (c *Checkpointer) aliasOf(r, outer region) alias {
	a := alias{Ref: r.path, Host: outer.path}
	if within, ok := locate(r.ref, outer.ref); ok && r.ref.CanSet() {
		a.Within = within
		if widest := c.rebuilt(a, r.ref); r.ref.Kind() == reflect.Slice && r.ref.Cap() < widest.Cap() {
			a.Cap = r.ref.Cap()
		}
	}
	return a
}

// rebuilt returns a reference of ref's type and length that points where a says, in
// the value that a.Host now names. It returns the zero Value if that is impossible.
func (c *Checkpointer) rebuilt(a alias, ref reflect.Value) (none reflect.Value) {
	steps := slices.Concat(a.Host.Steps, a.Within)
	target := c.resolve(path{a.Host.Name, steps})
	if len(a.Within) == 0 || !ref.CanSet() || !target.CanSet() {
		return none
	}
	if ref.Kind() == reflect.Pointer && ref.Type().Elem() == target.Type() {
		return target.Addr().Convert(ref.Type())
	}
	parent, from := c.resolve(path{a.Host.Name, steps[:len(steps)-1]}), steps[len(steps)-1]
	if ref.Kind() != reflect.Slice || ref.Type().Elem() != target.Type() ||
		parent.Kind() != reflect.Slice && parent.Kind() != reflect.Array || from+ref.Len() > parent.Len() {
		return none
	}
	room := parent.Cap() - from
	return parent.Slice3(from, from+ref.Len(), from+max(ref.Len(), min(cmp.Or(a.Cap, room), room))).Convert(ref.Type())
}

// separate sets to nil the references that were aliases before Restore, so that
// filling gives them memory of their own and does not overwrite the values that they
// lie in. It leaves those that only filling in place can make share memory as saved:
// ones that were saved as the Host of their present Host, or as a partial overlap.
func (c *Checkpointer) separate(initial, listed []alias) {
	key := func(paths ...path) string { return fmt.Sprintf("%#v", paths) }
	spared := map[string]bool{}
	for _, a := range listed {
		if spared[key(a.Host, a.Ref)] = true; len(a.Within) == 0 {
			spared[key(a.Ref, a.Host)] = true
		}
	}
	var refs []reflect.Value
	for _, a := range initial {
		ref, outer := c.resolve(a.Ref), c.resolve(a.Host)
		// Two paths can name one variable, which is then not an alias of another.
		if ref.CanSet() && !spared[key(a.Ref, a.Host)] && (!outer.CanAddr() || ref.Addr().Pointer() != outer.Addr().Pointer()) {
			refs = append(refs, ref)
		}
	}
	for _, ref := range refs {
		ref.SetZero()
	}
}

// rejoin makes restored values share memory as the list says. Its error is a warning.
func (c *Checkpointer) rejoin(list []alias) error {
	// Every path is followed before any reference on it changes.
	var changes [][2]reflect.Value
	for _, a := range list {
		ref := c.resolve(a.Ref)
		if to := c.rebuilt(a, ref); to.IsValid() {
			changes = append(changes, [2]reflect.Value{ref, to})
		}
	}
	for _, change := range changes {
		change[0].Set(change[1])
	}
	for _, a := range list {
		if !extentOf(c.resolve(a.Ref)).overlaps(extentOf(c.resolve(a.Host))) {
			return fmt.Errorf("on rank %d, %q overlapped %q, but Restore could only give them equal contents", c.rank, a.Ref.Name, a.Host.Name)
		}
	}
	return nil
}

// likelyAliases guesses the list for a checkpoint that has none. A reference that was
// a part of another value before Restore is taken to be one still, if their contents
// agree. One that covers the whole of the other value is as likely to be a copy, so it
// stays as filling left it.
func (c *Checkpointer) likelyAliases(initial []alias) []alias {
	return slices.DeleteFunc(slices.Clone(initial), func(a alias) bool {
		ref := c.resolve(a.Ref)
		to := c.rebuilt(a, ref)
		switch {
		case !to.IsValid() || extentOf(ref).size() == 0 || extentOf(to) == extentOf(c.resolve(a.Host)):
			return true
		case saved.IsRaw(ref.Type()):
			return !bytes.Equal(datatype.BytesOf(ref), datatype.BytesOf(to))
		}
		return !codec.Equal(ref, to)
	})
}
