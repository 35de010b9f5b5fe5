package join

import (
	"errors"
	"fmt"
	"os"

	"github.com/shmrun/shmrun/internal/base/host"
)

// The variables that the launcher sets for each rank.
const (
	EnvRank = "SHMRUN_RANK"
	EnvSize = "SHMRUN_SIZE"
	EnvJob  = "SHMRUN_JOB"
)

// A Ticket tells a rank which launcher and which files are its job's.
type Ticket struct {
	pid               int
	pidSpace          uint64
	segment, lifeline handles
}

// A Handover is a file that ranks inherit.
type Handover struct {
	FD    int      // its number in a rank
	File  *os.File // the launcher's descriptor for it
	Spare *os.File // what a rank opens through /proc if a wrapper has closed FD
}

// handles are the two ways to reach a Handover.
type handles struct{ inherited, spare handle }

// A handle is a descriptor, and the file that it must refer to.
type handle struct {
	fd         int
	dev, inode uint64
}

// NewTicket describes this process's job. The files must stay open while it runs.
func NewTicket(segment, lifeline Handover) (Ticket, error) {
	t := Ticket{pid: os.Getpid(), pidSpace: host.PIDNamespace()}
	return t, errors.Join(t.segment.describe(segment), t.lifeline.describe(lifeline))
}

func (h *handles) describe(o Handover) error {
	h.inherited.fd, h.spare.fd = o.FD, int(o.Spare.Fd())
	return errors.Join(h.inherited.identify(o.File), h.spare.identify(o.Spare))
}

// String returns the value of EnvJob.
func (t Ticket) String() string {
	return fmt.Sprintf("%d:%d:%v:%v", t.pid, t.pidSpace, t.segment, t.lifeline)
}

func (h handles) String() string { return fmt.Sprintf("%v:%v", h.inherited, h.spare) }
func (h handle) String() string  { return fmt.Sprintf("%d:%d:%d", h.fd, h.dev, h.inode) }

func parseTicket(text string) (t Ticket, err error) {
	format, fields := "%d:%d", []any{&t.pid, &t.pidSpace}
	for _, h := range []*handle{&t.segment.inherited, &t.segment.spare, &t.lifeline.inherited, &t.lifeline.spare} {
		format, fields = format+":%d:%d:%d", append(fields, &h.fd, &h.dev, &h.inode)
	}
	if _, err := fmt.Sscanf(text, format, fields...); err != nil || t.String() != text {
		return Ticket{}, fmt.Errorf("%s=%q is not from this release of shmrun; build the launcher and the program from one", EnvJob, text)
	}
	return t, nil
}
