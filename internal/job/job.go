package job

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"

	private "go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/host"
	"github.com/shmrun/shmrun/internal/overlay"
	"github.com/shmrun/shmrun/internal/tuning"
	"github.com/shmrun/shmrun/shm"
)

// Config is what a job's creator decides for all its ranks.
type Config struct {
	Ranks  int
	CPUs   int    // how many the ranks share
	Tuning string // see tuning.Parse

	Check    bool   // look for mistakes, at the cost of speed
	TraceDir string // where each rank writes its part of a trace, if anywhere

	CheckpointDir   string
	CheckpointEvery time.Duration
	CheckpointKeep  int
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

	stopCause private.Pointer[error]
	founding  sync.Mutex // spares this process's ranks a race in WorldBoard

	// A job of goroutines only.
	mu      sync.Mutex
	parts   map[int][]byte // by offset
	copying sync.RWMutex   // see BeginCopy
}

var serials private.Uint64

func newJob(config Config) (*Job, error) {
	if config.Ranks < 1 || config.Ranks > MaxRanks {
		return nil, fmt.Errorf("%d ranks, but a job has 1 to %d", config.Ranks, MaxRanks)
	}
	t, err := tuning.Parse(config.Tuning, config.Ranks)
	if err != nil {
		return nil, err
	}
	return &Job{Config: config, Tuning: t, Serial: serials.Inc(), layout: newLayout(config.Ranks, t)}, nil
}

// sized is newJob for a creator, who settles the heap's size for everyone: it
// leaves a quarter of the memory to the ranks' private heaps, so that running
// out is an error from Alloc rather than a visit from the OOM killer.
func sized(config Config) (*Job, error) {
	memory, err := host.Memory()
	if err != nil {
		return nil, err
	}
	config.Tuning = fmt.Sprintf("heap=%d,%s", memory/4*3, config.Tuning)
	return newJob(config)
}

// Local makes a job whose ranks are goroutines of this process.
func Local(config Config) (*Job, error) {
	j, err := sized(config)
	if err != nil {
		return nil, err
	}
	j.parts = map[int][]byte{}
	j.open()
	return j, nil
}

// Create makes the segment for a job whose ranks are processes.
func Create(config Config) (*Job, error) {
	j, err := sized(config)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(j.Config); err != nil {
		return nil, err
	}
	if limit := len(header{}.config); encoded.Len() > limit {
		return nil, fmt.Errorf("the job's settings take %d bytes, but the limit is %d", encoded.Len(), limit)
	}
	if j.segment, err = shm.Create("shmrun", j.layout.heap.end()); err != nil {
		return nil, fmt.Errorf("%w (most of it is address space for the shared heap, which %s=heap=SIZE shrinks)", err, tuning.Env)
	}
	j.open()
	j.header.configLen = uint64(copy(j.header.config[:], encoded.Bytes()))
	// order(version): pairs with the load in readHeader.
	j.header.version.Store(magic | layoutVersion)
	return j, nil
}

// Attach opens the job in a segment that Create made. If it succeeds, the job
// owns the file.
func Attach(file *os.File) (*Job, error) {
	if strconv.IntSize < 64 {
		return nil, errors.New("a 32-bit program cannot join a job; build it for amd64 or arm64")
	}
	segment, err := shm.Attach(file)
	if err != nil {
		return nil, err
	}
	j, err := readHeader(segment.Bytes())
	if err != nil {
		return nil, errors.Join(err, segment.Close())
	}
	j.segment = segment
	j.open()
	return j, nil
}

// readHeader checks what another process wrote.
func readHeader(mem []byte) (*Job, error) {
	if len(mem) < overlay.Size[header]() {
		return nil, fmt.Errorf("a segment of %d bytes holds no job", len(mem))
	}
	h := overlay.At[header](mem)
	// order(version): pairs with the store in Create.
	switch version := h.version.Load(); {
	case version&^0xffff != magic:
		return nil, fmt.Errorf("the segment holds no job: it starts with %#x", version)
	case version != magic|layoutVersion:
		return nil, fmt.Errorf("the launcher has layout version %d and this program has %d; build both from one release of shmrun",
			version&0xffff, layoutVersion)
	}
	n := h.configLen
	if n > uint64(len(h.config)) {
		return nil, fmt.Errorf("the job's header is corrupt: settings of %d bytes", n)
	}
	var config Config
	if err := gob.NewDecoder(bytes.NewReader(h.config[:n])).Decode(&config); err != nil {
		return nil, fmt.Errorf("the job's header is corrupt: %w", err)
	}
	j, err := newJob(config)
	if err != nil {
		return nil, fmt.Errorf("the job's header is corrupt: %w", err)
	}
	if want := j.layout.heap.end(); want != len(mem) {
		return nil, fmt.Errorf("the job's header is corrupt: it describes %d bytes of a segment of %d", want, len(mem))
	}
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
			j.members[rank].poller, j.members[rank].helper = newParking(), newParking()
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

// File returns the segment's file, for ranks to inherit.
func (j *Job) File() *os.File { return j.segment.File() }

// Member returns a rank of the job.
func (j *Job) Member(rank int) *Member { return &j.members[rank] }

// Heap returns the shared heap.
func (j *Job) Heap() Heap { return j.heap }

// Ring returns the memory of the ring from one rank to another.
func (j *Job) Ring(from, to int) []byte {
	return j.part(j.layout.rings.at(to*j.Config.Ranks + from))
}

// Close unmaps the segment, for a launcher or observer. A rank never does,
// because memory from the shared heap outlives the job.
func (j *Job) Close() error { return j.segment.Close() }
