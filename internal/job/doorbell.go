package job

import (
	"sync/atomic"
	"time"
)

// A rank's presence says what must be done after giving it something to see.
//
// order(wake): the rank stores asleep or away, then looks for work; whoever
// makes work stores it, then calls Ring. Both are sequentially consistent, so
// one sees the other. Ring clears the word before it wakes, so a sleep that
// starts later returns at once.
const (
	awake  = iota // nothing: it is polling, or has no use for the news yet
	asleep        // wake its poller
	away          // wake its helper
)

// Ring tells the rank that something it may be waiting for has been stored.
func (m *Member) Wake() {
	if m.presence.Load() != awake {
		m.wakeSlow()
	}
}

func (m *Member) wakeSlow() {
	switch m.setPresence(awake) {
	case asleep:
		m.poller.wake(&m.presence)
	case away:
		m.WakeProgress()
	}
}

// become changes the rank's presence, keeps the job's count, and returns the old.
func (m *Member) setPresence(presence uint32) uint32 {
	old := m.presence.Swap(presence)
	switch {
	case old == presence:
	case presence == asleep:
		m.job.header.inactive.Add(1)
	case old == asleep:
		m.job.header.inactive.Add(-1)
	}
	return old
}

// Active estimates how many ranks want a CPU: those neither asleep nor finished.
func (j *Job) Active() int { return j.Config.Ranks - int(j.header.inactive.Load()) }

// Notify tells the rank to look again at what it does not poll: its talkers,
// its peers' states and the job's.
func (m *Member) Notify() {
	m.events.Add(1)
	m.Wake()
}

// News returns the word that Notify changes.
func (m *Member) Events() *atomic.Uint64 { return &m.events }

// Doze announces that the rank's poller is about to Sleep. It must look for
// work once more in between, and call Wake if it finds any.
func (m *Member) MarkAsleep() {
	m.sleeps.Add(1)
	m.setPresence(asleep)
}

// Sleep blocks the poller until a Ring that followed Doze, until a positive
// timeout has passed, or for no reason.
func (m *Member) Sleep(timeout time.Duration) {
	m.poller.sleep(&m.presence, asleep, timeout)
}

// Leave announces that nobody polls, so Ring is to wake the helper. The caller
// must look for work once more afterwards.
func (m *Member) MarkAway() { m.setPresence(away) }

// Wake undoes Doze or Leave.
func (m *Member) MarkAwake() {
	if m.presence.Load() != awake {
		m.setPresence(awake)
	}
}

// Sleeping reports whether the rank's poller sleeps, and how often it has begun
// to. If two calls give true and the same count, nothing woke it in between.
func (m *Member) Sleeping() (sleeping bool, sleeps uint64) {
	return m.presence.Load() == asleep, m.sleeps.Load()
}

// WakeProgress wakes the rank's helper.
func (m *Member) WakeProgress() {
	if m.progressDue.Swap(1) == 0 {
		m.progress.wake(&m.progressDue)
	}
}

// Invite offers the rank's helper a CPU on which the caller is only waiting.
func (m *Member) LendCPU(cpu int) { m.lentCPU.Store(int32(cpu) + 1) }

// Invitation takes the latest offer, if there is one.
func (m *Member) LentCPU() (cpu int, ok bool) {
	if m.lentCPU.Load() == 0 {
		return 0, false
	}
	cpu = int(m.lentCPU.Swap(0)) - 1
	return cpu, cpu >= 0
}

// AwaitProgressWork blocks the helper until a WakeProgress that it has not yet seen, until a
// positive timeout has passed, or for no reason.
func (m *Member) AwaitProgressWork(timeout time.Duration) {
	m.progress.sleep(&m.progressDue, 0, timeout)
	m.progressDue.Store(0)
}
