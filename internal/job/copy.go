package job

import (
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
)

// BeginCopy must precede a short access by this rank to another's buffer. If it returns
// true, EndCopy must follow the access. Ranks keep running after their job has failed,
// so this and [Member.Quiesce] keep them out of buffers whose calls have already
// returned an error.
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

// showLife makes a rank that copies hold a lock on its own byte of the segment's file.
// The kernel drops the lock when the rank's last thread has exited. A process ID could
// not show that from another PID namespace, or for a zombie.
func (m *Member) showLife() {
	if !m.job.InProcess() {
		// Where there are no locks, alive gets an error too.
		m.job.lifeShown.Do(func() { _ = host.LockByte(m.job.File(), m.rank) })
	}
}

// alive reports false only if a rank that has begun a copy is known to be dead.
func (m *Member) alive() bool {
	if m.job.InProcess() {
		return true
	}
	locked, err := host.ByteLocked(m.job.File(), m.rank)
	return err != nil || locked
}
