package checkpoint

import (
	"os"
	"os/signal"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/job"
)

// deferTerm keeps SIGTERM from ending a launched rank, and reports it to the
// launcher instead. Slurm and systemd send it to every process of a job at once,
// and the ranks must live to take the checkpoint.
//
// It lasts beyond Close, since a rank's SIGTERM may come as late as that. It ends
// when the launcher means to send a SIGTERM of its own, which it announces with
// SIGCONT. A handler of the program's gets every SIGTERM all the same.
func deferTerm(shared *job.Checkpoints, status *job.CheckpointStatus) {
	if signal.Ignored(unix.SIGTERM) {
		return
	}
	terms, conts := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(terms, unix.SIGTERM)
	signal.Notify(conts, unix.SIGCONT)
	status.DefersTerm.Store(true)
	go func() {
		caught := false
		for !shared.TermIsFatal.Load() {
			if caught {
				shared.TermSeen.Store(true)
			}
			select {
			case <-terms:
				caught = true
			case <-conts:
				caught = false
			}
		}
		signal.Stop(conts)
		signal.Stop(terms)
		status.DefersTerm.Store(false)
		if caught || len(terms) > 0 { // we were too slow, and have swallowed the launcher's
			_ = unix.Kill(os.Getpid(), unix.SIGTERM) // a process may always signal itself
		}
	}()
}
