package trace

import (
	"path"
	"slices"
	"sync"
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/site"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// minGap is the least time between two of a rank's events. It leaves room for an arrow's
// end inside every slice, even where the clock is coarse.
const minGap = 20 * time.Nanosecond

// A journal writes a rank's part.
type journal struct {
	mu sync.Mutex
	*header
	sent    []traffic
	records []record
	last    time.Duration

	rows     int32
	freeRows []int32 // sorted
	waiters  int
}

func newJournal(part []byte, ranks int) *journal {
	j := &journal{}
	j.header, j.sent, j.records = split(part, ranks)
	j.began = j.tick()
	return j
}

func (j *journal) tick() time.Duration {
	j.last = max(host.SystemClock(), j.last+minGap)
	return j.last
}

// next returns the part's next record. If the part is full, it returns a record that
// will not be listed.
func (j *journal) next() *record {
	if int(j.listed) == len(j.records) {
		j.unlisted++
		return new(record)
	}
	j.listed++
	return &j.records[j.listed-1]
}

// begin records the start of a call.
func (j *journal) begin(call record) *record {
	if site.Foreign != nil {
		if c := site.Foreign.Current(); c.Name != "" {
			call.name, call.line = labelOf(c.Name), tailOf(path.Base(site.Foreign.Line(c.Return)))
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	r := j.next()
	if call.start = j.tick(); call.flags&half == 0 {
		call.row = j.takeRow()
	}
	if call.flags&blocks != 0 {
		if j.waiters++; j.waiters == 1 {
			j.waitingSince = call.start
		}
	}
	*r = call
	return r
}

// takeRow returns the lowest free row, so that one goroutine's calls share a track.
func (j *journal) takeRow() (row int32) {
	if len(j.freeRows) == 0 {
		j.rows++
		return j.rows - 1
	}
	row = j.freeRows[0]
	j.freeRows = slices.Delete(j.freeRows, 0, 1)
	return row
}

// end records that a call has returned.
func (j *journal) end(r *record) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if r.end = j.tick(); r.flags&half == 0 {
		i, _ := slices.BinarySearch(j.freeRows, r.row)
		j.freeRows = slices.Insert(j.freeRows, i, r.row)
	}
	if r.flags&blocks != 0 {
		if j.waiters--; j.waiters == 0 {
			j.waited, j.waitingSince = j.waited+r.end-j.waitingSince, 0
		}
	}
}

// complete records the result of a call's operation.
func (j *journal) complete(r *record, c *call.Call, status request.Status, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err != nil {
		r.flags = r.flags&^matched | failed
	}
	// A receive that fails on type or length has still consumed its message.
	if r.flags&receives != 0 && status.Source >= 0 {
		r.peer, r.tag = int32(c.Group.WorldRank(status.Source)), int32(status.Tag)
		if r.bytes = int64(status.Count * c.Type.Size); r.flags&takes != 0 {
			r.flags |= matched
		}
	}
	if r.done = j.tick(); r.flags&(sends|failed) == sends {
		j.sent[r.peer].messages++
		j.sent[r.peer].bytes += r.bytes
	}
}

// close records that the rank has finished.
func (j *journal) close() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.ended = j.tick()
}
