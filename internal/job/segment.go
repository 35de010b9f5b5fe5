package job

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"syscall"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/base/tuning"
	"github.com/shmrun/shmrun/shm"
)

// SegmentName labels a job's segment in /proc.
const SegmentName = "shmrun"

// Create makes the segment for a job whose ranks are processes.
func Create(config Config) (*Job, error) {
	j, err := sized(config, segmentRoom)
	if err != nil {
		return nil, err
	}
	encoded, err := codec.Encode(&j.Config)
	if err != nil {
		return nil, err
	}
	if limit := len(header{}.config); len(encoded) > limit {
		return nil, fmt.Errorf("the job's settings take %d bytes, but the limit is %d", len(encoded), limit)
	}
	j.segment, err = shm.Create(SegmentName, j.layout.heap.end())
	if errors.Is(err, syscall.ENOMEM) || errors.Is(err, syscall.EFBIG) {
		err = j.errTooLarge(err)
	}
	if err != nil {
		return nil, err
	}
	// Ranks inherit the descriptor, and a stray write to it must not land in the
	// header. At the last offset that a file can have, it fails.
	if _, err := j.File().Seek(math.MaxInt64, io.SeekStart); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	j.open()
	j.header.configLen = uint64(copy(j.header.config[:], encoded))
	// order(version): pairs with the load in readHeader.
	j.header.version.Store(magic | layoutVersion)
	return j, nil
}

// Attach opens the job in a segment that Create made. It takes the file over,
// even if it fails.
func Attach(file *os.File) (*Job, error) {
	segment, err := shm.Attach(file)
	if errors.Is(err, syscall.ENOMEM) {
		err = fmt.Errorf("%w; the launcher fits the segment to its own limits, so give it the same, or %s=heap=SIZE", err, tuning.Env)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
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
	if err := codec.Decode(bytes.Clone(h.config[:n]), &config); err != nil {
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

// File returns the segment's file, for ranks to inherit.
func (j *Job) File() *os.File { return j.segment.File() }

// Close unmaps the segment, for a launcher or observer. A rank never does,
// because memory from the shared heap outlives the job.
func (j *Job) Close() error { return j.segment.Close() }
