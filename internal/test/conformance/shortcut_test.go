package conformance

import (
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

// afterArrival has the receiver call recv with nothing in progress, once all that
// send sends lies unread in a ring that it polls. A receive may then skip matching.
func afterArrival(t testing.TB, world *mpi.Comm, send, recv func()) {
	if world.Rank() == sender {
		check(t, mpi.Send[byte](world, nil, receiver, 0))
		stayAwayUntil(t, "idle")
		send()
		raise(t, "sent")
		stayAwayUntil(t, "received")
		return
	}
	check(t, errorOf(mpi.Recv[byte](world, nil, sender, 0)))
	raise(t, "idle")
	stayAwayUntil(t, "sent")
	recv()
	raise(t, "received")
}

func TestAMessageThatIsNextInTheRingStaysOnItsCommunicator(t *testing.T) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		comms := []*mpi.Comm{duplicate(t, world), world}
		afterArrival(t, world, func() {
			for id, c := range comms {
				check(t, mpi.Send(c, payload(id, 8), receiver, 5))
			}
		}, func() {
			for _, id := range []int{1, 0} {
				buf := blank(8)
				check(t, errorOf(mpi.Recv(comms[id], buf, sender, 5)))
				wantPayload(t, buf, id)
			}
		})
	})
}

func TestEveryWayToFindAMessageGivesTheRankInItsCommunicator(t *testing.T) {
	const from, to = receiver, sender // once reversed
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		reversed, err := world.Split(0, -world.Rank())
		check(t, err)
		afterArrival(t, world, func() {
			for tag := range 3 {
				check(t, mpi.Send[byte](reversed, nil, to, tag))
			}
		}, func() {
			status, err := mpi.Recv[byte](reversed, nil, from, mpi.AnyTag)
			check(t, err)
			wantStatus(t, status, from, 0, 0)
			wantStatus(t, waitOK(t, mpi.Irecv[byte](reversed, nil, from, mpi.AnyTag)), from, 1, 0)

			status, err = mpi.Probe[byte](reversed, mpi.AnySource, mpi.AnyTag)
			check(t, err)
			wantStatus(t, status, from, 2, 0)
			claimed, status, err := mpi.Mprobe[byte](reversed, mpi.AnySource, mpi.AnyTag)
			check(t, err)
			wantStatus(t, status, from, 2, 0)
			status, err = mpi.Mrecv[byte](reversed, nil, claimed)
			check(t, err)
			wantStatus(t, status, from, 2, 0)
		})
	})
}
