package join

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/host"
)

// The variables that the launcher sets for each rank.
const (
	EnvRank   = "SHMRUN_RANK"
	EnvSize   = "SHMRUN_SIZE"
	EnvTicket = "SHMRUN_JOB"
)

// The descriptors that a rank inherits. Shell scripts take those below ten.
const (
	SegmentFD  = 10
	LifelineFD = 11
)

// A Ticket tells a rank which launcher and which files are its job's.
type Ticket struct {
	pid               int
	pidSpace          uint64
	segment, lifeline handle
}

// A handle names a file that the launcher has open.
type handle struct {
	fd         int
	dev, inode uint64
}

const ticketFormat = "%d:%d:%d:%d:%d:%d:%d:%d"

// NewTicket describes this process's job. The files must stay open while it runs.
func NewTicket(segment, lifeline *os.File) (t Ticket, err error) {
	t = Ticket{pid: os.Getpid(), pidSpace: host.PIDNamespace()}
	if t.segment, err = newHandle(segment); err == nil {
		t.lifeline, err = newHandle(lifeline)
	}
	return t, err
}

func newHandle(file *os.File) (handle, error) {
	fd := int(file.Fd())
	var stat unix.Stat_t
	err := unix.Fstat(fd, &stat)
	return handle{fd, stat.Dev, stat.Ino}, os.NewSyscallError("fstat", err)
}

// String returns the value of EnvTicket.
func (t Ticket) String() string {
	return fmt.Sprintf(ticketFormat, t.pid, t.pidSpace,
		t.segment.fd, t.segment.dev, t.segment.inode, t.lifeline.fd, t.lifeline.dev, t.lifeline.inode)
}

func parseTicket(text string) (t Ticket, err error) {
	_, err = fmt.Sscanf(text, ticketFormat, &t.pid, &t.pidSpace,
		&t.segment.fd, &t.segment.dev, &t.segment.inode, &t.lifeline.fd, &t.lifeline.dev, &t.lifeline.inode)
	if err != nil || t.String() != text {
		return t, fmt.Errorf("%s=%q is not from this release of shmrun; build the launcher and the program from one", EnvTicket, text)
	}
	return t, nil
}
