package soak

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/shmrun/shmrun/mpi"
)

// A stream's message is its number, some noise, and a checksum that is salted
// with its sender.
const (
	framing = 8 + 4
	longest = 256 << 10
	window  = 32
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A stream is one rank's end of numbered messages between every pair of ranks.
type stream struct {
	comm           *mpi.Comm
	sent, received []uint64 // by peer
	bytes          uint64   // received
	noise          []byte
	bufs           [window][]byte
}

func newStream(c *mpi.Comm) *stream {
	s := &stream{comm: c, sent: make([]uint64, c.Size()), received: make([]uint64, c.Size()), noise: payload(2*longest, 1)}
	for i := range s.bufs {
		s.bufs[i] = payload(framing+longest, 2) // touched now, so as not to look like growth
	}
	return s
}

// shape returns where in the noise a message's body lies. Most are short, for the
// rate's sake, but every protocol comes up many times in a second.
func shape(number uint64) (off, n int) {
	h := (number + 1) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	bound := uint64(64)
	switch rarity := h >> 48; {
	case rarity < 4:
		bound = longest
	case rarity < 64:
		bound = 20 << 10
	case rarity < 1024:
		bound = 2 << 10
	}
	return int(number % longest), int(h >> 16 % bound)
}

// count returns how many messages have been received.
func (s *stream) count() (n uint64) {
	for _, from := range s.received {
		n += from
	}
	return n
}

func (s *stream) compose(buf []byte, to int) []byte {
	off, n := shape(s.sent[to])
	buf = append(binary.LittleEndian.AppendUint64(buf[:0], s.sent[to]), s.noise[off:][:n]...)
	s.sent[to]++
	return binary.LittleEndian.AppendUint32(buf, crc32.Update(uint32(s.comm.Rank()), castagnoli, buf))
}

func (s *stream) verify(buf []byte, status mpi.Status) error {
	due := s.received[status.Source]
	_, n := shape(due)
	end := status.Count - 4
	switch {
	case status.Count < framing || binary.LittleEndian.Uint32(buf[end:]) != crc32.Update(uint32(status.Source), castagnoli, buf[:end]):
		return fmt.Errorf("message %d from rank %d is damaged", due, status.Source)
	case binary.LittleEndian.Uint64(buf) != due || status.Count != framing+n:
		return fmt.Errorf("message %d from rank %d came, with %d bytes, when %d was due with %d",
			binary.LittleEndian.Uint64(buf), status.Source, status.Count, due, framing+n)
	}
	s.received[status.Source]++
	s.bytes += uint64(status.Count)
	return nil
}

// burst has every other rank send the sink some windows of messages. A loss at the
// very end leaves the sink waiting until the job's time is up.
//
// Unless it is a flood, senders pause now and then for the sink to catch up. That is
// faster, since fewer messages wait in the unexpected queue.
func (s *stream) burst(sink, windows int, nonblocking, flood bool) (err error) {
	const windowsPerPause = 128
	half, senders := s.send, 1
	if s.comm.Rank() == sink {
		half, senders = s.receive, s.comm.Size()-1
	}
	for i := 1; i <= windows*senders && err == nil; i++ {
		if err = half(sink, nonblocking); err == nil && !flood && i%(windowsPerPause*senders) == 0 {
			err = mpi.Barrier(s.comm)
		}
	}
	return err
}

func (s *stream) send(sink int, nonblocking bool) error {
	var requests [window]mpi.Request
	for i := range requests {
		if nonblocking {
			requests[i] = mpi.Isend(s.comm, s.compose(s.bufs[i], sink), sink, 0)
		} else if err := mpi.Send(s.comm, s.compose(s.bufs[0], sink), sink, 0); err != nil {
			return err
		}
	}
	return mpi.WaitAll(requests[:]...)
}

func (s *stream) receive(sink int, nonblocking bool) error {
	source := mpi.AnySource
	if s.comm.Size() == 2 {
		source = 1 - sink
	}
	var requests [window]mpi.Request
	for i := 0; nonblocking && i < window; i++ {
		requests[i] = mpi.Irecv(s.comm, s.bufs[i], source, 0)
	}
	for i, buf := range s.bufs {
		status, err := requests[i].Wait()
		if !nonblocking {
			status, err = mpi.Recv(s.comm, buf, source, 0)
		}
		if err == nil {
			err = s.verify(buf, status)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
