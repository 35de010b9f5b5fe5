//go:build linux

package launcher

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Notify takes over the signals that a launcher passes on to its ranks, and
// returns them for Spec.Signals. It also makes a closed standard output an
// error rather than death. Calling stop gives them back.
func Notify() (signals <-chan os.Signal, stop func()) {
	c := make(chan os.Signal, 8)
	signal.Notify(c, unix.SIGINT, unix.SIGTERM, unix.SIGQUIT, unix.SIGTSTP, unix.SIGPIPE, unix.SIGUSR1)
	if !signal.Ignored(unix.SIGHUP) { // as it is under nohup
		signal.Notify(c, unix.SIGHUP)
	}
	return c, func() { signal.Stop(c) }
}

// ends reports whether a signal asks the job to end.
func ends(sig syscall.Signal) bool {
	return sig == unix.SIGINT || sig == unix.SIGTERM || sig == unix.SIGQUIT || sig == unix.SIGHUP
}

func signalName(sig syscall.Signal) string {
	if name := unix.SignalName(sig); name != "" {
		return name
	}
	return fmt.Sprintf("signal %d", int(sig))
}

// relaySignal acts on a signal that the launcher was sent.
func (a *attempt) relaySignal(sig syscall.Signal) {
	switch {
	case sig == unix.SIGTSTP:
		a.suspend()
	case sig == unix.SIGUSR1:
		a.requestCheckpoint()
	case !ends(sig), sig == unix.SIGTERM && a.holdTerm():
	case a.signal == 0:
		a.passOn(sig)
	case sig == unix.SIGINT:
		a.kill()
	}
}

// passOn sends the ranks the first signal that ends the job.
func (a *attempt) passOn(sig syscall.Signal) {
	a.signal = sig
	a.signalRanks(sig)
	a.termAt = nil
	if a.killAt == nil {
		a.killAt = time.After(a.Grace)
	}
}

// signalRanks sends a signal once to each rank that is not over.
func (a *attempt) signalRanks(sig syscall.Signal) {
	if sig == unix.SIGTERM {
		a.makeTermFatal()
	}
	for _, r := range a.ranks {
		if !r.over {
			r.identify()
			r.signal(sig)
		}
	}
}

// signalAll sends a signal to every process of the job, wrappers included.
func (a *attempt) signalAll(sig syscall.Signal) {
	for _, r := range a.ranks {
		r.identify()
		r.signalAll(sig)
	}
}

// kill ends every process now.
func (a *attempt) kill() { a.signalAll(unix.SIGKILL) }

// suspend does for the whole job what Ctrl-Z does for one process group, and
// returns when the launcher is continued.
func (a *attempt) suspend() {
	a.signalAll(unix.SIGSTOP)
	// Aimed at this thread, so that it stops before the call returns.
	_ = unix.Tgkill(os.Getpid(), unix.Gettid(), unix.SIGSTOP) // a thread may always signal itself
	a.signalAll(unix.SIGCONT)
}
