package conformance

import (
	"slices"
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

func TestAnEmptyMessageIsARealMessage(t *testing.T) {
	eachScene(t, func(s *scene) {
		bufs := s.buffers(2)
		sts := s.exchange(func() []mpi.Request {
			return list(mpi.Isend[byte](s.comm, nil, receiver, 1), s.isend(0, 2), mpi.Issend(s.comm, []byte{}, receiver, 3))
		}, func() []mpi.Request {
			return list(mpi.Irecv(s.comm, bufs[0], sender, mpi.AnyTag), mpi.Irecv(s.comm, bufs[1], sender, mpi.AnyTag),
				mpi.Irecv[byte](s.comm, nil, sender, mpi.AnyTag))
		})
		if !s.sends() {
			wantSame(s, "statuses", sts, []mpi.Status{{Tag: 1}, {Tag: 2, Count: s.size}, {Tag: 3}})
			wantBlank(s, bufs[0])
			wantPayload(s, bufs[1], 0)
		}
	})
}

func TestAShortMessageChangesNothingBeyondItsLength(t *testing.T) {
	eachScene(t, func(s *scene) {
		buf := blank(2*s.size + 1)
		for _, status := range s.exchange(func() []mpi.Request { return list(s.isend(0, 0)) }, func() []mpi.Request {
			return list(mpi.Irecv(s.comm, buf[1:], sender, 0))
		}) {
			wantStatus(s, status, sender, 0, s.size)
			wantBlank(s, buf[:1])
			wantPayload(s, buf[1:][:s.size], 0)
			wantBlank(s, buf[1+s.size:])
		}
	})
}

func TestALongMessageIsTruncatedAndTheNextIsIntact(t *testing.T) {
	eachScene(t, func(s *scene) {
		for _, room := range []int{0, 1, s.size / 2, s.size - 1} {
			buf := blank(s.size + 2)
			rs := s.start(func() []mpi.Request { return list(s.isend(0, 6), s.isend(1, 6)) }, func() []mpi.Request {
				return list(mpi.Irecv(s.comm, buf[1:][:room], mpi.AnySource, mpi.AnyTag))
			})
			if s.sends() {
				check(s, mpi.WaitAll(rs...))
				continue
			}
			status, err := rs[0].Wait()
			wantError(s, err, mpi.ErrTruncated, "rank 1", "Irecv", "tag 6")
			wantSame(s, "source and tag", [2]int{status.Source, status.Tag}, [2]int{sender, 6})
			wantBlank(s, buf[:1])
			wantBlank(s, buf[1+room:])
			if has(s, sharedMemory) {
				wantStatus(s, status, sender, 6, room)
				wantSame(s, "what fits", buf[1:][:room], payload(0, s.size)[:room])
			}
			s.recv(1, 6)
		}
	})
}

func TestAMessageOfAnotherTypeIsConsumedAndRefused(t *testing.T) {
	eachScene(t, func(s *scene) {
		buf := slices.Repeat([]int64{-1}, s.size/8)
		rs := s.start(func() []mpi.Request {
			return list(mpi.Isend(s.comm, make([]float64, s.size/8), receiver, 6), s.isend(1, 6))
		}, func() []mpi.Request { return list(mpi.Irecv(s.comm, buf, mpi.AnySource, mpi.AnyTag)) })
		if s.sends() {
			check(s, mpi.WaitAll(rs...))
			return
		}
		status, err := rs[0].Wait()
		wantError(s, err, mpi.ErrType, "Irecv", "float64", "int64")
		wantStatus(s, status, sender, 6, 0)
		wantSame(s, "the largest element", slices.Max(buf), -1)
		s.recv(1, 6)
	})
}

func TestTypesMatchByLayoutAndBytesMatchAnything(t *testing.T) {
	type celsius float64
	type point struct{ X, Y float32 }
	type pair struct{ a, b float32 }
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == sender {
			check(t, mpi.Send(world, []celsius{1.5}, receiver, 0))
			check(t, mpi.Send(world, []point{{1, 2}}, receiver, 0))
			check(t, mpi.Send(world, []uint16{0x0101}, receiver, 0))
			check(t, mpi.Send(world, []byte{2, 2}, receiver, 0))
			check(t, mpi.Send(world, []byte{2, 2, 2}, receiver, 0))
			return
		}
		wantSlice(t, world, []float64{1.5})
		wantSlice(t, world, []pair{{1, 2}})
		wantSlice(t, world, []byte{1, 1})
		wantSlice(t, world, []uint16{0x0202})
		wantError(t, errorOf(mpi.Recv(world, make([]uint16, 2), sender, 0)), mpi.ErrType, "3 bytes")
	})
}

func TestIrecvSliceSizesItselfAndReusesRoom(t *testing.T) {
	eachScene(t, func(s *scene) {
		room := blank(s.size + 1)
		got := [][]byte{nil, room[:1], {1, 2, 3}}
		if s.exchange(func() []mpi.Request {
			return list(s.isend(0, 0), s.isend(1, 0), mpi.Isend[byte](s.comm, nil, receiver, 0))
		}, func() (rs []mpi.Request) {
			for i := range got {
				rs = append(rs, mpi.IrecvSlice(s.comm, &got[i], sender, 0))
			}
			return rs
		}) != nil {
			wantSame(s, "lengths", []int{len(got[0]), len(got[1]), len(got[2])}, []int{s.size, s.size, 0})
			wantPayload(s, got[0], 0)
			wantPayload(s, room[:s.size], 1)
		}
	})
}
