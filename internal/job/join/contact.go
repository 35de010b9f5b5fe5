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

// A Contact tells a rank which launcher and which files are its job's.
type Contact struct {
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
	fd int
	host.FileID
}

// NewContact describes this process's job. The files must stay open while it runs.
func NewContact(segment, lifeline Handover) (Contact, error) {
	c := Contact{pid: os.Getpid(), pidSpace: host.PIDNamespace()}
	return c, errors.Join(c.segment.describe(segment), c.lifeline.describe(lifeline))
}

func (h *handles) describe(o Handover) error {
	inherited, err := host.IdentifyFD(int(o.File.Fd()))
	spare, spareErr := host.IdentifyFD(int(o.Spare.Fd()))
	*h = handles{handle{o.FD, inherited}, handle{int(o.Spare.Fd()), spare}}
	return errors.Join(err, spareErr)
}

// String returns the value of EnvJob.
func (c Contact) String() string {
	return fmt.Sprintf("%d:%d:%v:%v", c.pid, c.pidSpace, c.segment, c.lifeline)
}

func (h handles) String() string { return fmt.Sprintf("%v:%v", h.inherited, h.spare) }
func (h handle) String() string  { return fmt.Sprintf("%d:%d:%d", h.fd, h.Dev, h.Inode) }

func parseContact(text string) (c Contact, err error) {
	format, fields := "%d:%d", []any{&c.pid, &c.pidSpace}
	for _, h := range []*handle{&c.segment.inherited, &c.segment.spare, &c.lifeline.inherited, &c.lifeline.spare} {
		format, fields = format+":%d:%d:%d", append(fields, &h.fd, &h.Dev, &h.Inode)
	}
	if _, err := fmt.Sscanf(text, format, fields...); err != nil || c.String() != text {
		return Contact{}, fmt.Errorf("%s=%q is not from this release of shmrun; build the launcher and the program from one", EnvJob, text)
	}
	return c, nil
}
