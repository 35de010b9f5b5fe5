package bench

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/shmrun/shmrun/mpi"
)

// socket times two ranks that talk through mpi and through a Unix socket in turn.
func (s *session) socket(args []string) (err error) {
	if err := s.parsePair(args, 4<<20); err != nil {
		return err
	}
	if s.min == 0 {
		return usagef("a socket cannot carry a message of 0 bytes; give --min 1 or more")
	}
	sizes, err := s.sizes(echo, s.world.Size())
	if err != nil {
		return err
	}
	connect := dial
	if s.world.Rank() == 0 {
		connect = accept
	}
	conn, err := connect(s.world)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()

	t := s.table("a round trip that returns what it received", "bytes", "mpi_us", "socket_us", "ratio")
	for _, size := range sizes {
		err := withFixture(s.world, echo, size, s.shared, func(f *fixture) error {
			ns, err := s.stopwatch().compare(f, echo.step, socketEcho(conn))
			if err != nil {
				return err
			}
			return t.row(strconv.Itoa(size), micros(ns[0]), micros(ns[1]), fixed(ns[0]/ns[1], 3))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// socketEcho returns echo's step over conn. Both ends know the length, so the
// socket pays for no framing.
func socketEcho(conn net.Conn) step {
	return func(f *fixture) (err error) {
		if f.rank == 0 {
			if _, err = conn.Write(f.in.bytes); err == nil {
				_, err = io.ReadFull(conn, f.in.bytes)
			}
		} else if _, err = io.ReadFull(conn, f.in.bytes); err == nil {
			_, err = conn.Write(f.in.bytes)
		}
		return err
	}
}

// accept is rank 0's half of connecting. The socket has a name, in a directory
// that only this user can enter, just until rank 1 has dialed it.
func accept(world *mpi.Comm) (conn net.Conn, err error) {
	dir, err := os.MkdirTemp("", "shmbench")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	path := filepath.Join(dir, "socket")
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, listener.Close()) }()
	if err := mpi.Send(world, []byte(path), 1, 0); err != nil {
		return nil, err
	}
	// Unlike Accept, a barrier ends if rank 1 fails.
	if err := mpi.Barrier(world); err != nil {
		return nil, err
	}
	return listener.Accept()
}

// dial is rank 1's half.
func dial(world *mpi.Comm) (net.Conn, error) {
	path, _, err := mpi.RecvSlice[byte](world, 0, 0)
	if err != nil {
		return nil, err
	}
	conn, err := net.Dial("unix", string(path))
	if err != nil {
		return nil, err
	}
	if err := mpi.Barrier(world); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
