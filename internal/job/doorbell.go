package job

import (
	"sync/atomic"
	"time"
)

// A rank's presence tells whoever gives it work whom to wake.
//
// order(wake): the rank stores asleep or away, then looks for work; whoever makes work
// stores it, then calls Wake. Both are sequentially consistent, so one sees the other. (For
// the ring's Put, releasing the rank's lock is the fence.)
// Wake clears the word before it wakes the sleeper, so a sleep that starts later returns
// at once.
const (
	awake  = iota // wake nobody: the rank is polling, or does not need the work yet
	asleep        // wake its poller
	away          // wake its progress goroutine
)

// Wake tells the rank that something it may be waiting for has been stored. If the rank
// is awake, that costs one load.
func (m *Member) Wake() {
	if m.presence.Load() != awake {
		m.wakeSlow()
	}
}

// Polls reports whether the rank is awake and polls the ring of a sender, which then need not wake it.
func (m *Member) Polls(sender int) bool { return m.senders.Has(sender) && m.presence.Load() == awake }

func (m *Member) wakeSlow() {
	switch m.setPresence(awake) {
	case asleep:
		m.poller.wake(&m.presence)
	case away:
		m.WakeProgress()
	}
}

// setPresence changes the rank's presence, and keeps the job's count of inactive ranks
// in step. It returns the old presence.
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

// Notify sends the rank an event. That makes it look again at what it does not poll: its
// set of senders, its peers' states and the job's failure.
func (m *Member) Notify() {
	m.events.Add(1)
	m.Wake()
}

// Events returns the rank's event counter, which Notify advances.
func (m *Member) Events() *atomic.Uint64 { return &m.events }

// MarkAsleep announces that the rank's poller is about to Sleep. The poller must look
// for work once more in between, and call MarkAwake if it finds any.
func (m *Member) MarkAsleep() {
	m.sleeps.Add(1)
	m.setPresence(asleep)
}

// Sleep blocks the poller until a Wake that followed MarkAsleep, or until a positive
// timeout has passed. It may also return for no reason.
func (m *Member) Sleep(timeout time.Duration) {
	m.poller.sleep(&m.presence, asleep, timeout)
}

// MarkAway announces that nobody polls, so that Wake wakes the progress goroutine. The
// caller must look for work once more afterwards.
func (m *Member) MarkAway() { m.setPresence(away) }

// MarkAwake undoes MarkAsleep or MarkAway.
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

// WakeProgress wakes the rank's progress goroutine.
func (m *Member) WakeProgress() {
	if m.progressDue.Swap(1) == 0 {
		m.progress.wake(&m.progressDue)
	}
}

// LendCPU suggests that the rank's progress goroutine run on a CPU on which the caller
// is only waiting.
func (m *Member) LendCPU(cpu int) { m.lentCPU.Store(int32(cpu) + 1) }

// LentCPU takes the latest suggestion, if there is one.
func (m *Member) LentCPU() (cpu int, ok bool) {
	if m.lentCPU.Load() == 0 {
		return 0, false
	}
	cpu = int(m.lentCPU.Swap(0)) - 1
	return cpu, cpu >= 0
}

// AwaitProgressWork blocks the progress goroutine until a WakeProgress that it has not
// yet seen, or until a positive timeout has passed. It may also return for no reason.
func (m *Member) AwaitProgressWork(timeout time.Duration) {
	m.progress.sleep(&m.progressDue, 0, timeout)
	m.progressDue.Store(0)
}

// SetProgressHook has the rank's progress goroutine call f, which must not block, after
// every WakeProgress.
func (m *Member) SetProgressHook(f func()) { m.progressHook.Store(&f) }

// RunProgressHook follows AwaitProgressWork.
func (m *Member) RunProgressHook() {
	if f := m.progressHook.Load(); f != nil {
		(*f)()
	}
}
