package conformance

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
	"github.com/shmrun/shmrun/pml"
)

// An interposer is a wrapper made of functions.
type interposer struct {
	do    func(pml.Op) (mpi.Status, error)
	start func(pml.Op) mpi.Request
}

func (w interposer) Do(op pml.Op) (mpi.Status, error) { return w.do(op) }
func (w interposer) Start(op pml.Op) mpi.Request      { return w.start(op) }

// A logbook is what one rank's wrappers have seen.
type logbook struct {
	mu      sync.Mutex
	entries []string
}

func (b *logbook) add(format string, args ...any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.entries = append(b.entries, fmt.Sprintf(format, args...))
}

// want checks the entries since it was last called.
func (b *logbook) want(t testing.TB, entries ...string) {
	t.Helper()
	b.mu.Lock()
	got := b.entries
	b.entries = nil
	b.mu.Unlock()
	wantSame(t, "the wrappers saw", strings.Join(got, "; "), strings.Join(entries, "; "))
}

// around wraps the transport so that before and after see every operation.
func around(before func(pml.Op), after func(pml.Op, mpi.Status, error)) mpi.Option {
	return mpi.Wrap(func(below pml.Transport) pml.Transport {
		return interposer{func(op pml.Op) (mpi.Status, error) {
			before(op)
			status, err := below.Do(op)
			after(op, status, err)
			return status, err
		}, func(op pml.Op) mpi.Request {
			before(op)
			r := below.Start(op)
			r.OnComplete(func(status mpi.Status, err error) { after(op, status, err) })
			return r
		}}
	})
}

func TestAWrapperSeesEveryKindOfOperationOnce(t *testing.T) {
	kinds := map[pml.Kind]string{
		pml.Send: "send", pml.Recv: "recv", pml.Probe: "probe", pml.Collective: "collective", pml.NewComm: "new", pml.FreeComm: "free",
	}
	var books [2]logbook
	describe := func(op pml.Op) {
		books[op.Rank()].add("%s %s peer %d tag %d out %d in %d", kinds[op.Kind()], op.Name(), op.Peer(), op.Tag(), len(op.SendBuffer()), len(op.RecvBuffer()))
	}
	run(t, 2, func(t testing.TB, c *mpi.Comm) {
		book := &books[c.Rank()]
		other, out, in := 1-c.Rank(), []int16{1}, []int16{0, 0}
		saw := func(err error, entries ...string) {
			t.Helper()
			check(t, err)
			for i, entry := range entries {
				entries[i] = strings.NewReplacer("other", fmt.Sprint(other), "none", fmt.Sprint(mpi.Undefined)).Replace(entry)
			}
			book.want(t, entries...)
		}
		saw(mpi.Bsend(c, out, other, 1), "send Bsend peer other tag 1 out 2 in 0")
		saw(errorOf(mpi.Probe[int16](c, other, 1)), "probe Probe peer other tag 1 out 0 in 0")
		saw(errorOf(mpi.Recv(c, in, mpi.AnySource, 1)), "recv Recv peer -1 tag 1 out 0 in 4")
		saw(mpi.Send(c, out, other, 2), "send Send peer other tag 2 out 2 in 0")
		claimed, _, err := mpi.Mprobe[int16](c, other, 2)
		saw(err, "probe Mprobe peer other tag 2 out 0 in 0")
		saw(errorOf(mpi.Mrecv(c, in, claimed)), "recv Mrecv peer other tag 2 out 0 in 4")
		saw(mpi.WaitAll(mpi.SendInit(c, out, other, 3).Start(), mpi.Irecv(c, in, other, 3)),
			"send Start peer other tag 3 out 2 in 0", "recv Irecv peer other tag 3 out 0 in 4")
		saw(errorOf(mpi.Sendrecv(c, out, other, 4, in, other, 4)),
			"recv Sendrecv peer other tag 4 out 0 in 4", "send Sendrecv peer other tag 4 out 2 in 0")
		saw(mpi.Gather(c, in, make([]int16, 4), 1), fmt.Sprint("collective Gather peer 1 tag none out 4 in ", 8*c.Rank()))
		saw(waited(mpi.Ibarrier(c)), "collective Ibarrier peer none tag none out 0 in 0")
		sub, err := c.Split(0, 0)
		saw(err, "new Split peer none tag none out 0 in 0")
		saw(sub.Free(), "free Free peer none tag none out 0 in 0")
		saw(mpi.Send(c, out, mpi.ProcNull, 0))
	}, mpitest.With(around(describe, func(pml.Op, mpi.Status, error) {})))
}

func TestWrappersStackWithTheFirstOutermost(t *testing.T) {
	var book logbook
	layer := func(name string) mpi.Option {
		note := func(op pml.Op, format string, args ...any) {
			if op.Kind() == pml.Recv {
				book.add(name+format, args...)
			}
		}
		return around(func(op pml.Op) {
			note(op, " before %s on %s, %d of %d", op.Name(), op.Comm(), op.Rank(), op.Size())
		},
			func(op pml.Op, status mpi.Status, err error) {
				note(op, " after: tag %d, truncated %v", status.Tag, errors.Is(err, mpi.ErrTruncated))
			})
	}
	run(t, 1, func(t testing.TB, c *mpi.Comm) {
		r := mpi.Irecv[int](c, nil, 0, mpi.AnyTag)
		book.want(t, "outer before Irecv on world, 0 of 1", "inner before Irecv on world, 0 of 1")
		check(t, mpi.Send(c, []int{1}, 0, 8))
		wantError(t, waited(r), mpi.ErrTruncated)
		book.want(t, "inner after: tag 8, truncated true", "outer after: tag 8, truncated true")

		check(t, mpi.Send[int](c, nil, 0, 9))
		check(t, errorOf(mpi.Recv[int](c, nil, 0, mpi.AnyTag)))
		book.want(t, "outer before Recv on world, 0 of 1", "inner before Recv on world, 0 of 1",
			"inner after: tag 9, truncated false", "outer after: tag 9, truncated false")
	}, mpitest.With(layer("outer"), layer("inner")))
}

func TestAWrapperCanActInPlaceOfAnOperation(t *testing.T) {
	const fake = 13
	instead := func(op pml.Op) (mpi.Status, error) {
		if op.Kind() == pml.Send {
			return mpi.Status{}, io.ErrClosedPipe
		}
		return mpi.Status{Tag: fake, Count: copy(op.RecvBuffer(), "hi")}, nil
	}
	run(t, 1, func(t testing.TB, c *mpi.Comm) {
		for name, send := range sendCalls([]byte{1}) {
			if !errors.Is(send(c, 0, fake), io.ErrClosedPipe) {
				t.Errorf("%s does not return the wrapper's error", name)
			}
		}
		buf := []byte("....")
		check(t, errorOf(mpi.Recv(c, buf[:2], 0, fake)))
		wantStatus(t, waitOK(t, mpi.Irecv(c, buf[2:], 0, fake)), 0, fake, 2)
		wantSame(t, "the buffer", string(buf), "hihi")
		check(t, mpi.Bsend(c, []byte{2}, 0, 0))
		wantSlice(t, c, []byte{2})
	}, mpitest.With(mpi.Wrap(func(below pml.Transport) pml.Transport {
		return interposer{func(op pml.Op) (mpi.Status, error) {
			if op.Tag() == fake {
				return instead(op)
			}
			return below.Do(op)
		}, func(op pml.Op) mpi.Request {
			if op.Tag() == fake {
				return op.Completed(instead(op))
			}
			return below.Start(op)
		}}
	})))
}

func TestNoWrapperCanLoseAnErrorFromBelow(t *testing.T) {
	replacing := func(with error) mpi.Option {
		return mpi.Wrap(func(below pml.Transport) pml.Transport {
			return interposer{func(op pml.Op) (mpi.Status, error) {
				status, err := below.Do(op)
				if err != nil {
					err = with
				}
				return status, err
			}, func(op pml.Op) mpi.Request {
				r := below.Start(op)
				if status, err := r.Wait(); err != nil && with != nil {
					return op.Completed(status, with)
				}
				return r // which is now null
			}}
		})
	}
	run(t, 1, func(t testing.TB, c *mpi.Comm) {
		for _, name := range []string{"Recv", "Irecv"} {
			check(t, mpi.Send(c, []int{1}, 0, 0))
			err := recvCalls[int](nil)[name](c, 0, 0)
			wantError(t, err, mpi.ErrTruncated, name)
			wantError(t, err, io.EOF)
		}
	}, mpitest.With(replacing(nil), replacing(io.EOF), replacing(nil)))
}
