package trace

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
)

// A channel identifies a set of messages that cannot overtake each other.
type channel struct {
	comm          uint64
	from, to, tag int32
}

// An order numbers the arrows of a channel. Index 0 is for sends, 1 for receives.
type order struct {
	before      int64 // arrows of other channels
	total, seen [2]int32
}

// A merger turns parts into events.
type merger struct {
	parts      []*partView
	zero, over time.Duration // when the first rank began, and the job ended
	orders     map[channel]order
	arrows     int64
	out        *eventWriter
}

// Merge writes the trace of a job that has just ended, from each rank's part, and
// returns a table of where each rank's time and bytes went.
func Merge(w io.Writer, parts [][]byte) (summary string, err error) {
	m := &merger{over: host.SystemClock(), zero: host.SystemClock(), orders: map[channel]order{}, out: newEventWriter(w)}
	for rank, part := range parts {
		p := readPart(part, len(parts))
		for _, r := range p.records {
			m.count(rank, &r)
		}
		m.parts, m.zero = append(m.parts, p), min(m.zero, cmp.Or(p.began, m.zero))
	}
	m.name("process_name", track{}, "job")
	for rank := range parts {
		m.draw(rank)
	}
	return summarize(m.parts, m.over), m.out.close()
}

// channelOf returns the channel of a record that has matched, and its side.
func channelOf(rank int, r *record) (c channel, side int) {
	if r.flags&sends != 0 {
		return channel{r.comm, int32(rank), r.peer, r.tag}, 0
	}
	return channel{r.comm, r.peer, int32(rank), r.tag}, 1
}

func (m *merger) count(rank int, r *record) {
	if r.flags&matched != 0 {
		c, side := channelOf(rank, r)
		o := m.orders[c]
		o.total[side]++
		m.orders[c] = o
	}
}

// arrow returns the ID of a record's arrow, or zero if the trace lacks either end.
func (m *merger) arrow(rank int, r *record) int64 {
	if r.flags&matched == 0 {
		return 0
	}
	c, side := channelOf(rank, r)
	o := m.orders[c]
	pairs := min(o.total[0], o.total[1])
	if o.seen[side] == pairs {
		return 0
	}
	if o.seen == [2]int32{} {
		o.before, m.arrows = m.arrows, m.arrows+int64(pairs)
	}
	o.seen[side]++
	m.orders[c] = o
	return o.before + int64(o.seen[side])
}

func (m *merger) name(what string, t track, name string) {
	e := t.event("M", what, 0)
	e.Args.Name = name
	m.out.write(e)
}

// draw writes a rank's tracks.
func (m *merger) draw(rank int) {
	// Perfetto puts the thread's ID after its name.
	m.name("thread_name", track{rank, 0}, fmt.Sprintf("rank %d, track", rank))
	rows := 1
	for _, r := range m.parts[rank].records {
		if int(r.row) == rows {
			m.name("thread_name", track{rank, rows}, fmt.Sprintf("rank %d at the same time, track", rank))
			rows++
		}
		if r.start != 0 { // or the rank was killed as it took the record
			m.drawCall(track{rank, int(r.row)}, &r)
		}
	}
}

// drawCall writes a call's slice, and its end of an arrow. A message that leaves or
// arrives during another call gets a very short slice of its own inside that one.
func (m *merger) drawCall(t track, r *record) {
	const moment, inset = minGap / 2, minGap / 4
	start, end := r.start-m.zero, cmp.Or(r.end, m.over)-m.zero
	slice := func(name, category string, start, end time.Duration) {
		e := t.event("X", name, start)
		e.Category, e.Duration, e.Args = category, microseconds(end-start), argsOf(r)
		m.out.write(e)
	}
	switch {
	case r.flags&half != 0:
		if r.flags&sends != 0 {
			slice("sent", "message", start, start+moment)
		}
	case r.flags&blocks != 0:
		slice(r.name.String(), "blocking", start, end)
	default:
		slice(r.name.String(), "nonblocking", start, end)
	}
	if r.flags&(receives|matched|blocks) == receives|matched {
		t.row, end = 0, r.done-m.zero+moment
		slice("received", "message", end-moment, end)
	}

	e := t.event("s", "message", start+inset)
	if r.flags&sends == 0 {
		e.Phase, e.Binding, e.Time = "f", "e", microseconds(end-inset)
	}
	if e.Category, e.ID = "message", m.arrow(t.rank, r); e.ID != 0 {
		m.out.write(e)
	}
}

func argsOf(r *record) args {
	a := args{Bytes: r.bytes, Comm: r.commName.String(), Line: r.line.String()}
	switch {
	case a.Comm == "" || r.peer < 0:
	case r.flags&sends != 0:
		a.To = &r.peer
	case r.flags&receives != 0:
		a.From = &r.peer
	case r.flags&targets != 0:
		a.Target = &r.peer
	default:
		a.Root = &r.peer
	}
	if r.flags&(sends|receives) != 0 && r.tag >= 0 {
		a.Tag = &r.tag
	}
	switch {
	case r.flags&failed != 0:
		a.Outcome = "failed"
	case r.end == 0:
		a.Outcome = "never returned"
	}
	return a
}
