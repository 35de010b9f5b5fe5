package job

import (
	"structs"
	"sync/atomic"
	"time"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// cpuRecords is how many CPUs have a record of their own. Any others share those.
const cpuRecords = 256

// A CPU is what the ranks that wait on one processor tell each other about it. All of it
// is hints, and its times are those of host.SystemClock.
type CPU struct {
	_        structs.HostLayout
	Released atomic.Int64 // when a rank last yielded it, or slept
	Avoided  atomic.Int64 // the time until which ranks do not yield it
	Penalty  atomic.Int64 // how long that was, when it was set
	_        [overlay.Line - 24]byte
}

// CPU returns the record of a processor. An unknown one is -1.
func (j *Job) CPU(cpu int) *CPU { return &j.header.cpus[uint(cpu)%cpuRecords] }

// MarkWorking notes that the rank has had a CPU since the given time, and MarkResting
// that it is about to give it up.
func (m *Member) MarkWorking(cpu int, since time.Duration) {
	m.working.Store(uint64(since)/cpuRecords*cpuRecords + uint64(cpu)%cpuRecords)
}

// MarkResting undoes MarkWorking.
func (m *Member) MarkResting() { m.working.Store(0) }

// WorksOn reports whether some rank has resumed on a CPU after the given time, and has not
// given it up since. A rank that has not joined is starting up, which may be on any CPU.
func (j *Job) WorksOn(cpu int, after time.Duration) bool {
	for rank := range j.members {
		m := &j.members[rank]
		if w := m.working.Load(); m.State() == Absent || w%cpuRecords == uint64(cpu)%cpuRecords && time.Duration(w) > max(after, 0) {
			return true
		}
	}
	return false
}
