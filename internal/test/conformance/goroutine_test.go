package conformance

import (
	"cmp"
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestManyGoroutinesSendAndReceiveBesideCollectives(t *testing.T) {
	const senders, receivers, each = 64, 8, 16
	type note struct {
		Serial int
		Body   []byte
	}
	carriers := map[string]struct {
		send func(c *mpi.Comm, n note, tag int) error
		recv func(c *mpi.Comm) (note, mpi.Status, error)
	}{
		"RecvValue": {
			func(c *mpi.Comm, n note, tag int) error { return mpi.SendValue(c, n, receiver, tag) },
			func(c *mpi.Comm) (note, mpi.Status, error) { return mpi.RecvValue[note](c, mpi.AnySource, mpi.AnyTag) },
		},
		"RecvSlice": {
			func(c *mpi.Comm, n note, tag int) error {
				return mpi.Send(c, append(n.Body, byte(n.Serial)), receiver, tag)
			},
			func(c *mpi.Comm) (note, mpi.Status, error) {
				got, status, err := mpi.RecvSlice[byte](c, mpi.AnySource, mpi.AnyTag)
				if err != nil {
					return note{}, status, err
				}
				return note{int(got[len(got)-1]), got[:len(got)-1]}, status, nil
			},
		},
	}
	underEachTuning(t, func(t *testing.T, setting string) {
		run(t, 2, func(t testing.TB, world *mpi.Comm) {
			sizes := protocolSizes(t, setting)[:3]
			for _, name := range slices.Sorted(maps.Keys(carriers)) {
				var (
					carrier = carriers[name]
					wg      sync.WaitGroup
					seen    [senders][each]atomic.Bool
				)
				send := func(tag int) {
					for serial := range each {
						check(t, carrier.send(world, note{serial, payload(tag+serial, sizes[(tag+serial)%3])}, tag))
					}
				}
				recv := func() {
					var next [senders]int
					for range senders * each / receivers {
						n, status, err := carrier.recv(world)
						check(t, err)
						wantPayload(t, n.Body, status.Tag+n.Serial)
						if n.Serial < next[status.Tag] || seen[status.Tag][n.Serial].Swap(true) {
							t.Fatalf("%s: message %d of goroutine %d came twice or out of order", name, n.Serial, status.Tag)
						}
						next[status.Tag] = n.Serial + 1
					}
				}
				for i := range senders {
					if world.Rank() == sender {
						wg.Go(func() { send(i) })
					} else if i < receivers {
						wg.Go(recv)
					}
				}
				for round := range 20 {
					sum := []int{round}
					check(t, mpi.Allreduce(world, sum, sum, mpi.Sum))
					wantSame(t, "the sum", sum[0], 2*round)
					waitOK(t, mpi.Ibarrier(world))
				}
				wg.Wait()
				check(t, mpi.Barrier(world))
			}
		}, mpitest.Tune(setting))
	})
}

// The race detector fails this test if a message does not order memory.
func TestAMessageOrdersMemoryBetweenGoroutineRanks(t *testing.T) {
	needs(t, oneProcess)
	var turns int
	eachScene(t, func(s *scene) {
		buf := blank(s.size)
		if s.sends() {
			turns = s.size
			check(s, mpi.Send(s.comm, buf, receiver, 0))
			check(s, errorOf(mpi.Recv(s.comm, buf, receiver, 0)))
			wantSame(s, "what the receiver wrote", turns, s.size+1)
			return
		}
		check(s, errorOf(mpi.Recv(s.comm, buf, sender, 0)))
		turns++
		check(s, mpi.Send(s.comm, buf, sender, 0))
	})
}

// Every pair of ranks runs seeded streams of messages of all sizes, sent and
// received in every way.
func TestRandomTrafficArrivesIntactAndInOrder(t *testing.T) {
	const ranks = 6 // enough for a rank to stop polling its quiet peers
	messages := 40
	if long() {
		messages = 2_000
	}
	sends := []func(c *mpi.Comm, buf []byte, dst, tag int) mpi.Request{
		mpi.Isend[byte], mpi.Issend[byte], mpi.Ibsend[byte],
	}
	recvs := []func(c *mpi.Comm, buf []byte, src, tag int) mpi.Request{
		mpi.Irecv[byte],
		func(c *mpi.Comm, buf []byte, src, _ int) mpi.Request { return mpi.Irecv(c, buf, src, mpi.AnyTag) },
		func(c *mpi.Comm, buf []byte, _, tag int) mpi.Request { return mpi.Irecv(c, buf, mpi.AnySource, tag) },
		func(c *mpi.Comm, buf []byte, src, tag int) mpi.Request {
			claimed, _, _ := mpi.Mprobe[byte](c, src, tag) // Imrecv refuses nil
			return mpi.Imrecv(c, buf, claimed)
		},
	}
	for _, setting := range []string{"", cramped, "eager=0,copy=kernel,jitter=3", "budget=0,fragments=0,copy=pipeline"} {
		underTuning(t, cmp.Or(setting, "default"), setting, func(t *testing.T, setting string) {
			run(t, ranks, func(t testing.TB, world *mpi.Comm) {
				var wg sync.WaitGroup
				largest := bits.Len(uint(protocolSizes(t, setting)[3]))
				stream := func(from, to int, start func(r *rand.Rand, id, size int) (mpi.Request, []byte)) {
					sizes, choices := rand.New(rand.NewPCG(uint64(from), uint64(to))), rand.New(rand.NewPCG(uint64(world.Rank()), uint64(from+to)))
					var finish []func()
					for id := range messages {
						r, buf := start(choices, id, sizes.IntN(1<<sizes.IntN(largest)))
						wait := waits[[]string{"Wait", "Wait", "Done"}[choices.IntN(3)]]
						finish = append(finish, func() {
							check(t, wait(r))
							wantPayload(t, buf, id)
						})
						if choices.IntN(4) == 0 || id == messages-1 {
							for _, f := range finish {
								f()
							}
							finish = nil
						}
					}
				}
				for peer := range ranks {
					wg.Go(func() {
						stream(world.Rank(), peer, func(r *rand.Rand, id, size int) (mpi.Request, []byte) {
							buf := payload(id, size)
							return sends[r.IntN(len(sends))](world, buf, peer, world.Rank()), buf
						})
					})
					wg.Go(func() {
						stream(peer, world.Rank(), func(r *rand.Rand, _, size int) (mpi.Request, []byte) {
							buf := blank(size)
							return recvs[r.IntN(len(recvs))](world, buf, peer, peer), buf
						})
					})
				}
				wg.Wait()
			}, mpitest.Tune(setting))
		})
	}
}
