package bench

import "github.com/shmrun/shmrun/mpi"

const (
	window = 64   // messages in flight in stream
	depth  = 1024 // receives posted in match
)

var (
	pingpong = &pattern{name: "pingpong", step: (*fixture).pingpong, operations: 2, blocks: 1, pair: true}
	echo     = &pattern{name: "echo", step: (*fixture).echo, operations: 2, blocks: 1, pair: true}
	stream   = &pattern{name: "stream", step: (*fixture).stream, operations: window, blocks: window, pair: true}
	match    = &pattern{name: "match", step: (*fixture).match, operations: depth, blocks: depth, pair: true}
	sendrecv = &pattern{name: "sendrecv", step: (*fixture).sendrecv, operations: 1, blocks: 1}

	pointToPoint = []*pattern{pingpong, echo, stream, match, sendrecv}
)

// pingpong sends a buffer that never changes, as OSU's latency test does.
func (f *fixture) pingpong() error { return f.roundTrip(f.out.bytes) }

// echo sends back what it received, so the payload really crosses between caches.
func (f *fixture) echo() error { return f.roundTrip(f.in.bytes) }

func (f *fixture) roundTrip(send []byte) (err error) {
	switch f.rank {
	case 0:
		if err = mpi.Send(f.world, send, 1, 0); err == nil {
			_, err = mpi.Recv(f.world, f.in.bytes, 1, 0)
		}
	case 1:
		if _, err = mpi.Recv(f.world, f.in.bytes, 0, 0); err == nil {
			err = mpi.Send(f.world, send, 0, 0)
		}
	}
	return err
}

// stream sends a window of messages, each with its own buffer, and waits for
// one acknowledgement.
func (f *fixture) stream() (err error) {
	switch f.rank {
	case 0:
		for i := range f.requests {
			f.requests[i] = mpi.Isend(f.world, f.block(f.out.bytes, i), 1, 0)
		}
		if err = mpi.WaitAll(f.requests...); err == nil {
			_, err = mpi.Recv[byte](f.world, nil, 1, 1)
		}
	case 1:
		for i := range f.requests {
			f.requests[i] = mpi.Irecv(f.world, f.block(f.in.bytes, i), 0, 0)
		}
		if err = mpi.WaitAll(f.requests...); err == nil {
			err = mpi.Send[byte](f.world, nil, 0, 1)
		}
	}
	return err
}

// match posts receives with distinct tags, and matches them in reverse order.
func (f *fixture) match() (err error) {
	switch f.rank {
	case 0:
		_, err = mpi.Recv[byte](f.world, nil, 1, depth)
		for tag := depth - 1; tag >= 0 && err == nil; tag-- {
			err = mpi.Send(f.world, f.block(f.out.bytes, 0), 1, tag)
		}
	case 1:
		for tag := range f.requests {
			f.requests[tag] = mpi.Irecv(f.world, f.block(f.in.bytes, tag), 0, tag)
		}
		if err = mpi.Send[byte](f.world, nil, 0, depth); err == nil {
			err = mpi.WaitAll(f.requests...)
		}
	}
	return err
}

// sendrecv passes one message round the ring of ranks.
func (f *fixture) sendrecv() error {
	right, left := (f.rank+1)%f.ranks, (f.rank+f.ranks-1)%f.ranks
	_, err := mpi.Sendrecv(f.world, f.out.bytes, right, 0, f.in.bytes, left, 0)
	return err
}
