//go:build linux

package job

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/shm"
)

func dup(file *os.File) *os.File {
	return os.NewFile(uintptr(must(unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0))), file.Name())
}

func TestAttachFindsWhatCreateDecided(t *testing.T) {
	j := create(t, Config{Ranks: 3, CPUs: 2, Tuning: "ring=1k,bcast=flat", Check: true, CheckpointDir: "a,b\n", CheckpointEvery: time.Hour})
	other := must(Attach(dup(j.File())))
	defer func() { _ = other.Close() }()
	if !reflect.DeepEqual(other.Config, j.Config) || !reflect.DeepEqual(other.Tuning, j.Tuning) || other.layout != j.layout || !other.Crowded() {
		t.Errorf("attached to %+v with %+v, want %+v with %+v", other.Config, other.Tuning, j.Config, j.Tuning)
	}
	if j.Tuning.Heap <= 0 {
		t.Errorf("the creator left the heap's size at %d", j.Tuning.Heap)
	}
}

func TestLargestJobTouchesAlmostNothing(t *testing.T) {
	var stat unix.Stat_t
	if err := unix.Fstat(int(create(t, Config{Ranks: MaxRanks, Tuning: "ring=512,heap=1g"}).File().Fd()), &stat); err != nil || stat.Blocks*512 > 2<<20 {
		t.Errorf("a new segment takes %d bytes, more than one huge page; error %v", stat.Blocks*512, err)
	}
}

func TestStrayWriteChangesNothing(t *testing.T) {
	j := create(t, smallest)
	if _, err := j.File().WriteString("a line\n"); err == nil {
		t.Error("the write succeeded")
	}
	if other, err := Attach(dup(j.File())); err != nil || other.Close() != nil {
		t.Errorf("after the write: %v", err)
	}
}

func TestImpossibleJobIsRefused(t *testing.T) {
	for want, config := range map[string]Config{
		"0 ranks":     {},
		"1025 ranks":  {Ranks: MaxRanks + 1},
		"-1 bytes":    {Ranks: 1, TraceBytes: -1},
		`"ring=1000"`: {Ranks: 1, Tuning: "ring=1000"},
	} {
		for _, construct := range []func(Config) (*Job, error){Local, Create} {
			_, err := construct(config)
			wantError(t, err, want)
		}
	}
	_, err := Create(Config{Ranks: 1, CheckpointDir: strings.Repeat("d", 16<<10)})
	wantError(t, err, "the limit is 16384")
}

func TestAttachSaysWhatIsWrong(t *testing.T) {
	retune := func(old, with string) func(*Job) {
		return func(j *Job) {
			config := j.Config
			config.Tuning = strings.Replace(config.Tuning, old, with, 1)
			copy(j.header.config[:], must(codec.Encode(&config)))
		}
	}
	for want, damage := range map[string]func(*Job){
		"holds no job":                     func(j *Job) { j.header.version.Store(0) },
		"launcher has layout version 4660": func(j *Job) { j.header.version.Store(magic | 0x1234) },
		"settings of 16385 bytes":          func(j *Job) { j.header.configLen = 16385 },
		"corrupt: cannot decode":           func(j *Job) { j.header.configLen-- },
		`corrupt: tuning "ring=513"`:       retune("ring=512", "ring=513"),
		"corrupt: it describes":            retune("heap=64k", "heap=64m"),
	} {
		j := create(t, smallest)
		damage(j)
		_, err := Attach(dup(j.File()))
		wantError(t, err, want)
	}
	tiny := must(shm.Create("tiny", 8))
	defer func() { _ = tiny.Close() }()
	_, err := Attach(dup(tiny.File()))
	wantError(t, err, "8 bytes holds no job")
}

func TestAttachClosesWhatItRefuses(t *testing.T) {
	empty := must(shm.Create("empty", 1<<20))
	defer func() { _ = empty.Close() }()
	for _, file := range []*os.File{must(os.Open(os.DevNull)), dup(empty.File())} {
		if _, err := Attach(file); err == nil || !errors.Is(file.Close(), os.ErrClosed) {
			t.Errorf("%s is still open after Attach gave %v", file.Name(), err)
		}
	}
}

// FuzzAttach opens a segment with any header. If that succeeds, every part must
// lie in the segment; either way, nothing may have been written.
func FuzzAttach(f *testing.F) {
	j := create(f, smallest)
	mem := j.segment.Bytes()[:overlay.Size[header]()]
	good := bytes.Clone(j.header.config[:j.header.configLen])
	f.Add(uint64(magic|layoutVersion), int64(0), good)
	f.Add(uint64(magic|layoutVersion), int64(-1000), good)
	f.Add(uint64(magic), int64(0), good[:20])
	f.Fuzz(func(t *testing.T, version uint64, extra int64, config []byte) {
		clear(mem)
		j.header.version.Store(version)
		j.header.configLen = uint64(int64(copy(j.header.config[:], config)) + extra)
		before := bytes.Clone(mem)
		if other, err := Attach(dup(j.File())); err == nil {
			last := other.Config.Ranks - 1
			m := other.Member(last)
			parts := [][]byte{other.Ring(last, last), m.Fragments(), other.part(other.layout.heap)}
			if _, answered := m.Answer(2); answered || len(m.Cells()) != Cells || cap(parts[0]) != len(parts[0]) {
				t.Errorf("the parts of %+v are unsound", other.Config)
			}
			if err := other.Close(); err != nil {
				t.Error(err)
			}
		}
		if !bytes.Equal(mem, before) {
			t.Error("attaching wrote to the header")
		}
	})
}
