package mpi

import (
	"cmp"
	"errors"
	"reflect"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/call"
)

// BcastValue replaces *v on every other rank with root's. Values are as in
// SendValue. One that cannot be encoded is an error on the ranks that were to
// get it too, and breaks nothing.
func BcastValue[T any](c *Comm, v *T, root int) error {
	return bcastValue(c, "BcastValue", v, root).do()
}

// IbcastValue starts a BcastValue.
func IbcastValue[T any](c *Comm, v *T, root int) Request {
	return bcastValue(c, "IbcastValue", v, root).start()
}

// GatherValue returns every rank's v on root, in rank order, and nil elsewhere.
func GatherValue[T any](c *Comm, v T, root int) (all []T, err error) {
	err = gatherValue(c.plan("GatherValue", call.Gatherv, encoded).rooted(root), &v, &all).do()
	return all, err
}

// IgatherValue starts a GatherValue that delivers through all.
func IgatherValue[T any](c *Comm, v T, all *[]T, root int) Request {
	return gatherValue(c.plan("IgatherValue", call.Gatherv, encoded).rooted(root), &v, all).start()
}

// AllgatherValue is a GatherValue to every rank.
func AllgatherValue[T any](c *Comm, v T) (all []T, err error) {
	err = gatherValue(c.plan("AllgatherValue", call.Allgatherv, encoded), &v, &all).do()
	return all, err
}

// IallgatherValue starts an AllgatherValue that delivers through all.
func IallgatherValue[T any](c *Comm, v T, all *[]T) Request {
	return gatherValue(c.plan("IallgatherValue", call.Allgatherv, encoded), &v, all).start()
}

// ScatterValue returns the caller's element of root's all, which has one for each
// rank. Elsewhere all is ignored.
func ScatterValue[T any](c *Comm, all []T, root int) (v T, err error) {
	err = scatterValue(c, "ScatterValue", all, &v, root).do()
	return v, err
}

// IscatterValue starts a ScatterValue that delivers through v.
func IscatterValue[T any](c *Comm, all []T, v *T, root int) Request {
	return scatterValue(c, "IscatterValue", all, v, root).start()
}

// decodePart is decode for a collective, where no bytes stand for a value that
// its sender could not encode.
func decodePart[T any](p *plan, data []byte, source int, v *T) error {
	if len(data) == 0 {
		return p.comm.errorf(ErrType, p.name, "rank %d could not encode its value", source)
	}
	return decode(p.comm, p.name, data, source, v)
}

func bcastValue[T any](c *Comm, name string, v *T, root int) *plan {
	p := c.plan(name, call.BcastValue, encoded).rooted(root)
	switch p.err = cmp.Or(p.err, checkValue(c, name, v)); {
	case p.err != nil:
	case p.atRoot():
		data, err := encode(c, name, v)
		p.Send, p.deliver = data, func() error { return err }
	default:
		var data []byte
		p.Grow, p.deliver = growing(&data), func() error { return decodePart(p, data, root, v) }
	}
	return p
}

func gatherValue[T any](p *plan, v *T, all *[]T) *plan {
	if p.err = cmp.Or(p.err, checkValue(p.comm, p.name, v)); p.atRoot() && all == nil {
		p.refuse("the pointer for the result is nil")
	}
	ours, err := encode(p.comm, p.name, v)
	var data []byte
	send := ours
	if p.peer == p.comm.Rank() {
		send = nil // nobody else needs it
	}
	varying(p, send, &data, nil).deliver = func() error {
		if err != nil || !p.atRoot() {
			return err
		}
		values := make([]T, len(p.RecvCounts))
		for rank, n := range p.RecvCounts {
			part := data[:n]
			if data = data[n:]; rank == p.peer {
				part = ours
			}
			if err := decodePart(p, part, rank, &values[rank]); err != nil {
				return err
			}
		}
		*all = values
		return nil
	}
	return p
}

func scatterValue[T any](c *Comm, name string, all []T, v *T, root int) *plan {
	p := c.plan(name, call.Scatterv, encoded).rooted(root)
	if p.err = cmp.Or(p.err, checkValue(c, name, v)); p.atRoot() && len(all) != c.Size() {
		p.refuse("there are %d values for %d ranks", len(all), c.Size())
	}
	var (
		send, ours, received []byte
		counts               []int
		err                  error
	)
	if p.err == nil && p.atRoot() {
		var errOurs error
		send, counts, err = encodeForOthers(c, name, all)
		ours, errOurs = encode(c, name, &all[root])
		err = errors.Join(err, errOurs)
	}
	varying(p.divided(len(send), counts), send, &received, nil).deliver = func() error {
		if err != nil {
			return err
		}
		if !p.atRoot() {
			ours = received
		}
		return decodePart(p, ours, root, v)
	}
	return p
}

// encodeForOthers encodes each other rank's element of all, side by side. One that
// cannot be encoded takes no bytes.
func encodeForOthers[T any](c *Comm, name string, all []T) (data []byte, counts []int, err error) {
	measured, errs, total := make([]*codec.Measured, len(all)), make([]error, len(all)), 0
	for rank := range all {
		if rank == c.Rank() {
			continue
		}
		if measured[rank], errs[rank] = codec.Measure(reflect.ValueOf(all).Index(rank)); errs[rank] == nil {
			total += measured[rank].Len()
		}
	}
	data, counts = make([]byte, 0, total), make([]int, len(all))
	for rank, m := range measured {
		if start := len(data); m != nil {
			data, errs[rank] = m.Append(data)
			counts[rank] = len(data) - start
		}
	}
	if err := errors.Join(errs...); err != nil {
		return data, counts, c.errorf(ErrType, name, "%w", err)
	}
	return data, counts, nil
}
