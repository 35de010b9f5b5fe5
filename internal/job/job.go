package job

import (
	"fmt"
	"sync"
	"time"

	private "go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/base/tuning"
	"github.com/shmrun/shmrun/shm"
)

// Config is what a job's creator decides for all its ranks.
type Config struct {
	Ranks  int
	CPUs   int    // how many the ranks share
	Tuning string // see tuning.Parse

	Starts []int // the first rank of each program but the first

	HeapLimit string // what decided the heap's size, if the tuning did not; Create and Local set it

	Check bool // look for mistakes, at the cost of speed

	TraceBytes int // room for each rank's part of a trace; zero if the job is not traced

	ProfileJournals string // the directory in which Go ranks record profiles; empty if they do not

	CheckpointDir      string
	CheckpointEvery    time.Duration
	CheckpointKeep     int
	CheckpointContinue bool
	CheckpointFrom     uint64
}

// A Job is one process's handle on a job. It is safe from any goroutine.
type Job struct {
	Config Config
	Tuning tuning.Tuning
	Serial uint64 // tells this handle from the process's others

	layout  layout
	segment *shm.Segment // nil in a job of goroutines
	header  *header
	members []Member
	heap    Heap

	stopCause   private.Pointer[error]
	worldAreaMu sync.Mutex // keeps this process's ranks from racing in WorldArea
	lifeShown   sync.Once  // see Member.showLife

	// A job of goroutines only.
	mu    sync.Mutex
	parts map[int][]byte // by offset
}

var serials private.Uint64

func newJob(config Config) (*Job, error) {
	if config.Ranks < 1 || config.Ranks > MaxRanks {
		return nil, fmt.Errorf("%d ranks, but a job has 1 to %d", config.Ranks, MaxRanks)
	}
	if config.TraceBytes < 0 || config.TraceBytes > maxTraceBytes {
		return nil, fmt.Errorf("%d bytes for a rank's trace, but it has 0 to %d", config.TraceBytes, maxTraceBytes)
	}
	t, err := tuning.Parse(config.Tuning, config.Ranks, config.CPUs)
	if err != nil {
		return nil, err
	}
	return &Job{Config: config, Tuning: t, Serial: serials.Inc(), layout: newLayout(config.Ranks, config.TraceBytes, t)}, nil
}

// Local makes a job whose ranks are goroutines of this process.
func Local(config Config) (*Job, error) {
	j, err := sized(config, localRoom)
	if err != nil {
		return nil, err
	}
	j.parts = map[int][]byte{}
	j.open()
	return j, nil
}

func (j *Job) open() {
	control := j.part(j.layout.control)
	j.header = overlay.At[header](control)
	blocks := overlay.Slice[block](control[overlay.Size[header]():], j.Config.Ranks)
	j.members = make([]Member, len(blocks))
	for rank := range blocks {
		j.members[rank] = Member{block: &blocks[rank], job: j, rank: rank}
		if j.InProcess() {
			j.members[rank].poller, j.members[rank].progress = newParking(), newParking()
		}
	}
	j.heap = newHeap(j)
}

// part returns the memory of a span.
func (j *Job) part(s span) []byte {
	if j.segment != nil {
		return j.segment.Bytes()[s.off:s.end():s.end()]
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.parts[s.off] == nil {
		j.parts[s.off] = overlay.Make(s.size)
	}
	return j.parts[s.off]
}

// InProcess reports whether the ranks are goroutines of this process.
func (j *Job) InProcess() bool { return j.segment == nil }

// Crowded reports whether the ranks outnumber their CPUs.
func (j *Job) Crowded() bool { return j.Config.Ranks > j.Config.CPUs }

// Member returns a rank of the job.
func (j *Job) Member(rank int) *Member { return &j.members[rank] }

// Leave counts a rank that has begun to finalize. The last one sends every rank an event.
func (j *Job) Leave() {
	// order(leaving): the count precedes the event, and a rank handles events before AllLeaving.
	if int(j.header.leaving.Add(1)) == len(j.members) {
		for rank := range j.members {
			j.members[rank].Notify()
		}
	}
}

// AllLeaving reports whether every rank has called Leave.
func (j *Job) AllLeaving() bool { return int(j.header.leaving.Load()) >= len(j.members) }

// Heap returns the shared heap.
func (j *Job) Heap() Heap { return j.heap }

// Ring returns the memory of the ring from one rank to another.
func (j *Job) Ring(from, to int) []byte {
	return j.part(j.layout.rings.at(to*j.Config.Ranks + from))
}

// TracePart returns the memory in which a rank records its calls.
func (j *Job) TracePart(rank int) []byte { return j.part(j.layout.traces.at(rank)) }
