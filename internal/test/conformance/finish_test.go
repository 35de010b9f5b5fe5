package conformance

import (
	"context"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestMessagesAreDeliveredThoughTheSenderFinishes(t *testing.T) {
	underEachTuning(t, func(t *testing.T, setting string) {
		run(t, 2, func(t testing.TB, world *mpi.Comm) {
			sizes := slices.Repeat(protocolSizes(t, setting), 4)
			if world.Rank() == sender {
				for id, size := range sizes {
					if id%3 == 0 {
						mpi.Isend(world, payload(id, size), receiver, 0).Free()
					} else {
						check(t, mpi.Bsend(world, payload(id, size), receiver, 0))
					}
				}
				return
			}
			if has(t, peerDone) {
				wantError(t, errorOf(mpi.Probe[byte](world, sender, 1)), mpi.ErrPeerDone)
			}
			for id, size := range sizes {
				got, _, err := mpi.RecvSlice[byte](world, sender, 0)
				check(t, err)
				wantSame(t, "length", len(got), size)
				wantPayload(t, got, id)
			}
		}, mpitest.Tune(setting))
	})
}

func TestCallsThatNameAFinishedPeerFail(t *testing.T) {
	needs(t, peerDone)
	underEachTuning(t, func(t *testing.T, setting string) {
		run(t, 3, func(t testing.TB, world *mpi.Comm) {
			buf := []int{0}
			switch world.Rank() {
			case 1:
				stayAwayUntil(t, "posted")
				return
			case 2: // is gone before anyone has named it
				check(t, mpi.Finalize(world))
				raise(t, "gone")
				return
			}
			pending := list(mpi.Irecv(world, buf, 1, 0))
			for _, size := range slices.Repeat(protocolSizes(t, setting), 4) {
				pending = append(pending, mpi.Issend(world, payload(0, size), 1, 0))
			}
			wild := mpi.Irecv(world, buf, mpi.AnySource, 0)
			raise(t, "posted")
			for _, r := range pending {
				wantError(t, errorOf(r.Wait()), mpi.ErrPeerDone, "rank 1 of world")
			}
			stayAwayUntil(t, "gone")
			for _, peer := range []int{1, 2} {
				wantError(t, mpi.Send(world, buf, peer, 0), mpi.ErrPeerDone, "Send")
				wantError(t, mpi.Bsend(world, buf, peer, 0), mpi.ErrPeerDone, "Bsend")
				wantError(t, errorOf(mpi.Recv(world, buf, peer, 0)), mpi.ErrPeerDone, "Recv")
				wantError(t, errorOf(mpi.Sendrecv(world, []int{0}, peer, 1, buf, 0, 1)), mpi.ErrPeerDone, "Sendrecv")
				_, _, err := mpi.Iprobe[int](world, peer, 0)
				wantError(t, err, mpi.ErrPeerDone, "Iprobe")
			}
			check(t, mpi.Send(world, []int{7}, 0, 0))
			wantStatus(t, waitOK(t, wild), 0, 0, 1)
		}, mpitest.Tune(setting))
	})
}

func TestRanksFinishWithUnreceivedMessagesBetweenThem(t *testing.T) {
	underEachTuning(t, func(t *testing.T, setting string) {
		run(t, 3, func(t testing.TB, world *mpi.Comm) {
			var sends []mpi.Request
			for peer := range world.Size() {
				for _, size := range slices.Repeat(protocolSizes(t, setting), 4) {
					sends = append(sends, mpi.Issend(world, payload(0, size), peer, 0))
				}
			}
			check(t, mpi.Finalize(world))
			for _, r := range sends {
				if _, err := r.Wait(); has(t, peerDone) {
					wantError(t, err, mpi.ErrPeerDone)
				} else {
					check(t, err)
				}
			}
		}, mpitest.Tune(setting))
	})
}

func TestFinalizeCancelsReceivesAndRefusesWhatFollows(t *testing.T) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		buf := []int{0}
		recv := mpi.Irecv(world, buf, mpi.AnySource, 0)
		general, _ := mpi.NewRequest(world, nil, nil)
		check(t, mpi.Finalize(world))
		wantError(t, errorOf(recv.Wait()), mpi.ErrCanceled, "Finalize")
		wantError(t, errorOf(general.Wait()), mpi.ErrCanceled, "Finalize")
		wantError(t, world.Context().Err(), context.Canceled)
		for _, err := range []error{
			mpi.Send(world, buf, 0, 0), mpi.Bsend(world, buf, 1, 0), errorOf(mpi.Recv(world, buf, 0, 0)),
			errorOf(mpi.Probe[int](world, 0, 0)), mpi.Barrier(world), errorOf(world.Dup()), mpi.Finalize(world),
		} {
			wantError(t, err, mpi.ErrArgument, "Finalize")
		}
	})
}
