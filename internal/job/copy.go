package job

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// BeginCopy must precede a short access by this rank to another's buffer, and EndCopy
// follow it if it returned true. Ranks outlive their job's failure, and with
// [Member.Quiesce] this keeps them out of buffers whose calls have failed.
func (m *Member) BeginCopy() bool {
	m.showLife()
	// order(copy): we count the copy, then look for a failure; a rank that has seen
	// one then looks at the count. One of us sees the other.
	if m.copying.Add(1); m.job.Failed() {
		m.EndCopy()
		return false
	}
	return true
}

// EndCopy ends what BeginCopy began.
func (m *Member) EndCopy() { m.copying.Add(-1) }

// Quiesce waits, after a failure, until the copies that this rank began before it are
// over or the rank is dead. One that is only stopped may yet finish its copy.
func (m *Member) Quiesce() {
	// order(copy): see BeginCopy.
	for m.copying.Load() != 0 && m.alive() {
		time.Sleep(50 * time.Microsecond)
	}
}

// A rank that copies holds a lock on its own byte of the segment's file. The kernel
// drops that when the last of its threads has left, which a process ID cannot tell from
// another namespace, or of a zombie.
func (m *Member) lifeLock(command int, kind int16) (unix.Flock_t, error) {
	lock := unix.Flock_t{Type: kind, Start: int64(m.rank), Len: 1}
	err := unix.FcntlFlock(m.job.File().Fd(), command, &lock)
	return lock, err
}

func (m *Member) showLife() {
	if !m.job.InProcess() {
		// Where there are no locks, alive gets an error too.
		m.job.lifeShown.Do(func() { _, _ = m.lifeLock(unix.F_SETLK, unix.F_RDLCK) })
	}
}

// alive reports false only if a rank that has begun a copy is known to be dead.
func (m *Member) alive() bool {
	if m.job.InProcess() {
		return true
	}
	lock, err := m.lifeLock(unix.F_GETLK, unix.F_WRLCK)
	return err != nil || lock.Type != unix.F_UNLCK
}

// Claims returns the words by which the rank and its receivers settle whether a send
// has matched or been withdrawn.
func (m *Member) Claims() []atomic.Uint64 {
	return overlay.Slice[atomic.Uint64](m.job.part(m.job.layout.claims.at(m.rank)), Claims)
}
