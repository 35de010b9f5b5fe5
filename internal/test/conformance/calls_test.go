package conformance

import (
	"github.com/shmrun/shmrun/mpi"
)

// A pointCall makes a point-to-point call, waits for it, and returns its error.
type pointCall func(c *mpi.Comm, peer, tag int) error

// sendCalls returns, by name, every call that sends buf.
func sendCalls[T any](buf []T) map[string]pointCall {
	all := mpi.Strided(0, len(buf), 1, 1)
	calls := map[string]pointCall{
		"SendView":        func(c *mpi.Comm, p, tag int) error { return mpi.SendView(c, buf, all, p, tag) },
		"IsendView":       func(c *mpi.Comm, p, tag int) error { return waited(mpi.IsendView(c, buf, all, p, tag)) },
		"Start":           func(c *mpi.Comm, p, tag int) error { return waited(mpi.SendInit(c, buf, p, tag).Start()) },
		"SendValue":       func(c *mpi.Comm, p, tag int) error { return mpi.SendValue(c, buf, p, tag) },
		"IsendValue":      func(c *mpi.Comm, p, tag int) error { return waited(mpi.IsendValue(c, buf, p, tag)) },
		"Sendrecv":        func(c *mpi.Comm, p, tag int) error { return errorOf(mpi.Sendrecv(c, buf, p, tag, nil, 0, 0)) },
		"Isendrecv":       func(c *mpi.Comm, p, tag int) error { return waited(mpi.Isendrecv(c, buf, p, tag, nil, 0, 0)) },
		"SendrecvReplace": func(c *mpi.Comm, p, tag int) error { return errorOf(mpi.SendrecvReplace(c, buf, p, tag, 0, 0)) },
	}
	for name, send := range map[string]func(*mpi.Comm, []T, int, int) error{
		"Send": mpi.Send[T], "Ssend": mpi.Ssend[T], "Bsend": mpi.Bsend[T], "Rsend": mpi.Rsend[T],
	} {
		calls[name] = func(c *mpi.Comm, p, tag int) error { return send(c, buf, p, tag) }
	}
	for name, send := range map[string]func(*mpi.Comm, []T, int, int) mpi.Request{
		"Isend": mpi.Isend[T], "Issend": mpi.Issend[T], "Ibsend": mpi.Ibsend[T], "Irsend": mpi.Irsend[T],
	} {
		calls[name] = func(c *mpi.Comm, p, tag int) error { return waited(send(c, buf, p, tag)) }
	}
	return calls
}

// recvCalls returns, by name, every call that receives into buf or probes for it.
func recvCalls[T any](buf []T) map[string]pointCall {
	all := mpi.Strided(0, len(buf), 1, 1)
	return map[string]pointCall{
		"Recv":       func(c *mpi.Comm, p, tag int) error { return errorOf(mpi.Recv(c, buf, p, tag)) },
		"Irecv":      func(c *mpi.Comm, p, tag int) error { return waited(mpi.Irecv(c, buf, p, tag)) },
		"RecvSlice":  func(c *mpi.Comm, p, tag int) error { return lastOf(mpi.RecvSlice[T](c, p, tag)) },
		"IrecvSlice": func(c *mpi.Comm, p, tag int) error { return waited(mpi.IrecvSlice(c, &buf, p, tag)) },
		"RecvView":   func(c *mpi.Comm, p, tag int) error { return errorOf(mpi.RecvView(c, buf, all, p, tag)) },
		"IrecvView":  func(c *mpi.Comm, p, tag int) error { return waited(mpi.IrecvView(c, buf, all, p, tag)) },
		"RecvValue":  func(c *mpi.Comm, p, tag int) error { return lastOf(mpi.RecvValue[[]T](c, p, tag)) },
		"IrecvValue": func(c *mpi.Comm, p, tag int) error { return waited(mpi.IrecvValue(c, &buf, p, tag)) },
		"Start":      func(c *mpi.Comm, p, tag int) error { return waited(mpi.RecvInit(c, buf, p, tag).Start()) },
		"Sendrecv":   func(c *mpi.Comm, p, tag int) error { return errorOf(mpi.Sendrecv(c, nil, 0, 0, buf, p, tag)) },
		"Isendrecv":  func(c *mpi.Comm, p, tag int) error { return waited(mpi.Isendrecv(c, nil, 0, 0, buf, p, tag)) },
		"Probe":      func(c *mpi.Comm, p, tag int) error { return errorOf(mpi.Probe[T](c, p, tag)) },
		"Iprobe":     func(c *mpi.Comm, p, tag int) error { return lastOf(mpi.Iprobe[T](c, p, tag)) },
		"Mprobe":     func(c *mpi.Comm, p, tag int) error { return lastOf(mpi.Mprobe[T](c, p, tag)) },
		"Improbe":    func(c *mpi.Comm, p, tag int) error { return lastOf(mpi.Improbe[T](c, p, tag)) },
	}
}

// waits are the ways to see a request to its end.
var waits = map[string]func(mpi.Request) error{
	"Wait": func(r mpi.Request) error { return errorOf(r.Wait()) },
	"Done": func(r mpi.Request) error { <-r.Done(); return errorOf(r.Wait()) },
	"Test": func(r mpi.Request) error {
		for {
			if _, done, err := r.Test(); done {
				return err
			}
		}
	},
}
