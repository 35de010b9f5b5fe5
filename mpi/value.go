package mpi

import (
	"reflect"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/core"
)

// encoded is the element type of a message that is a value.
var encoded = &datatype.Type{ID: datatype.Value, Size: 1, Kind: reflect.Uint8, Name: "a value"}

// SendValue sends v as one message, for RecvValue. It is for what Send cannot
// carry: strings, maps, slices, pointers, and structs of them. Each side holds
// one encoded copy, of less than 8 GiB, so numbers in bulk belong in Send.
//
// What arrives equals what was sent, so a type is refused with ErrType, whatever
// its value, if it holds an interface, channel, function or unexported field and
// does not marshal itself. So is a value with a cycle. There is no limit on depth.
//
// Two references to one thing arrive as references to two copies. A type that
// marshals itself keeps what its methods keep: a time.Time has its instant and its
// offset from UTC, but not its zone's name and rules, nor its monotonic reading.
func SendValue[T any](c *Comm, v T, dst, tag int) (err error) {
	data, err := encode(c, "SendValue", &v)
	if err != nil {
		return err
	}
	return c.core().Send("SendValue", core.Standard, encoded.Over(data), dst, tag)
}

// IsendValue starts a SendValue. It does not borrow v.
func IsendValue[T any](c *Comm, v T, dst, tag int) Request {
	data, err := encode(c, "IsendValue", &v)
	if err != nil {
		return c.core().Failed(err)
	}
	return c.core().Isend("IsendValue", core.Standard, encoded.Over(data), dst, tag)
}

// RecvValue receives what SendValue sent, as a type of the same shape: the same
// kinds and field names, in the same order. Any other is ErrType. The status
// counts one element.
func RecvValue[T any](c *Comm, src, tag int) (v T, status Status, err error) {
	grow, deliver, err := expect(c, "RecvValue", &v)
	if err != nil {
		return v, Status{Source: AnySource, Tag: AnyTag}, err
	}
	status, err = deliver(c.core().RecvGrowing("RecvValue", encoded, grow, src, tag))
	return v, status, err
}

// IrecvValue starts a RecvValue that replaces *v if it succeeds.
func IrecvValue[T any](c *Comm, v *T, src, tag int) Request {
	grow, deliver, err := expect(c, "IrecvValue", v)
	if err != nil {
		return c.core().Failed(err)
	}
	r := c.core().IrecvGrowing("IrecvValue", encoded.Over(nil), grow, src, tag)
	c.core().Owner().Pool.Then(r, deliver)
	return r
}

// expect returns what gives the receive of a value its memory, and what turns its result
// into the call's.
func expect[T any](c *Comm, name string, v *T) (core.Grow, func(Status, error) (Status, error), error) {
	var data []byte
	return growing(&data), func(status Status, err error) (Status, error) {
		if err != nil || status.Source == ProcNull {
			return status, err
		}
		status.Count = 1
		return status, decode(c, name, data, status.Source, v)
	}, checkValue(c, name, v)
}

// checkValue refuses a place for a value before any message is consumed.
func checkValue[T any](c *Comm, name string, v *T) error {
	if v == nil {
		return c.core().ErrNil(name)
	}
	if err := codec.Check(reflect.TypeFor[T]()); err != nil {
		return c.core().Errorf(ErrType, name, "%w", err)
	}
	return nil
}

func encode[T any](c *Comm, name string, v *T) ([]byte, error) {
	data, err := codec.Encode(v)
	if err != nil {
		return nil, c.core().Errorf(ErrType, name, "%w", err)
	}
	return data, nil
}

func decode[T any](c *Comm, name string, data []byte, source int, v *T) error {
	if err := codec.Decode(data, v); err != nil {
		return c.core().Errorf(ErrType, name, "the value from rank %d: %w", source, err)
	}
	return nil
}
