package job

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/overlay"
)

// MaxListed bounds each list in a Report. The rest are only counted.
const MaxListed = 8

// Any stands for a wildcard peer or tag in an Operation.
const Any = -1

// A Report is what a rank says of itself when it is asked.
type Report struct {
	Blocked       []Blocked // longest wait first
	MoreBlocked   int
	Unmatched     []Operation // messages that have arrived and match no receive, oldest first
	MoreUnmatched int
	Busy, Reading bool       // see Member.ReportBusy
	Stacks        [][]string // see Member.ReportStacks
	// MayEnd is set if a wait may end without any other rank: at a context's
	// deadline, or because the program completes a generalized request.
	MayEnd bool
}

// Blocked is a goroutine that waits in a call.
type Blocked struct {
	Call    string // "Recv", "WaitAll", "Barrier"
	Site    string // the user's file and line
	Waited  time.Duration
	Any     bool        // one of Pending is enough
	Pending []Operation // empty if it waits for something other than a rank
	More    int
	Leaving bool // the call is one that a rank makes on its way out; see Member.Release
}

// A Direction says what an Operation waits for its peer to do.
type Direction uint8

// The directions.
const (
	From   Direction = iota // to send
	To                      // to receive
	For                     // to reach a collective
	Unlock                  // to release a lock; the Tag is the rank whose lock it is
)

// An Operation is a pending send or receive, or a message.
type Operation struct {
	Call      string // the call that started it; empty for a message
	Direction Direction
	Comm      string // the communicator's name
	Peer      int    // rank in the communicator, or Any
	WorldPeer int    // rank in the world, or Any
	Tag       int    // or Any; meaningless in a collective
	Bytes     int
}

// reportWords returns the memory of the rank's report: a length in bytes, and then the
// encoded value. The words are atomic because a late reader may overlap the next answer.
func (m *Member) reportWords() []atomic.Uint64 {
	return overlay.Slice[atomic.Uint64](m.job.part(m.job.layout.reports.at(m.rank)), reportBytes/8)
}

// Ask has the rank's progress goroutine write a Report, and returns a sequence number
// for Answer. Reports cost a rank nothing until they are asked for, and do not disturb
// its poller's sleep.
func (m *Member) Ask() (seq uint32) {
	seq = m.asked.Add(2)
	m.WakeProgress()
	return seq
}

// Release has the rank's progress goroutine end the calls that its reports mark as
// Leaving.
func (m *Member) Release() {
	m.released.Store(true)
	m.WakeProgress()
}

// Released tells the progress goroutine whether Release has been called since it last
// asked.
func (m *Member) Released() bool { return m.released.Load() && m.released.Swap(false) }

// ReportBusy has the rank's reports say whether a goroutine of it is at work
// outside any call, or waits for input, and so may yet send.
func (m *Member) ReportBusy(busy func() (works, reads bool)) { m.busy.Store(&busy) }

// ReportStacks has the rank's reports say where it is when no call is blocked. Each stack
// is a list of frames, innermost first.
func (m *Member) ReportStacks(stacks func() [][]string) { m.stacks.Store(&stacks) }

// Serve publishes what report returns, if anyone has asked. Only the rank's progress
// goroutine calls it.
func (m *Member) Serve(report func() Report) {
	seq := m.asked.Load()
	if seq == m.answered.Load() {
		return
	}
	answer := report()
	if busy := m.busy.Load(); busy != nil {
		answer.Busy, answer.Reading = (*busy)()
	}
	if stacks := m.stacks.Load(); stacks != nil && len(answer.Blocked) == 0 {
		answer.Stacks = (*stacks)()
	}
	encoded, err := codec.Encode(&answer)
	if err != nil {
		panic(fmt.Sprintf("job: encoding a report: %v", err))
	}
	padded := overlay.Make(overlay.RoundUp(min(len(encoded), reportBytes-8), 8))
	copy(padded, encoded)

	// order(report): a sequence lock. The number is odd while the words change.
	m.answered.Store(seq - 1)
	words := m.reportWords()
	words[0].Store(uint64(len(encoded)))
	for i, word := range overlay.Slice[uint64](padded, len(padded)/8) {
		words[i+1].Store(word)
	}
	m.answered.Store(seq)
}

// Answer returns the rank's report if it has written one since the Ask that returned
// seq. A rank that is absent, finished, stopped or dead never does.
func (m *Member) Answer(seq uint32) (Report, bool) {
	// order(report): see Serve.
	answered := m.answered.Load()
	if answered%2 != 0 || int32(answered-seq) < 0 {
		return Report{}, false
	}
	words := m.reportWords()
	length := int(min(words[0].Load(), reportBytes-8))
	n := (length + 7) / 8
	encoded := overlay.Make(n * 8)
	for i, copied := 0, overlay.Slice[uint64](encoded, n); i < n; i++ {
		copied[i] = words[i+1].Load()
	}
	var report Report
	ok := m.answered.Load() == answered && codec.Decode(encoded[:length], &report) == nil
	return report, ok
}
