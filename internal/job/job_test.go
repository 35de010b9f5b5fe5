package job

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/overlay"
	"github.com/shmrun/shmrun/shm"
)

func dup(file *os.File) *os.File {
	return os.NewFile(uintptr(must(unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0))), file.Name())
}

func TestAttachFindsWhatCreateDecided(t *testing.T) {
	j := create(t, Config{Ranks: 3, CPUs: 2, Tuning: "ring=1k,bcast=flat", Check: true, TraceDir: "a,b\n", CheckpointEvery: time.Hour})
	other := must(Attach(dup(j.File())))
	defer func() { _ = other.Close() }()
	if other.Config != j.Config || !reflect.DeepEqual(other.Tuning, j.Tuning) || other.layout != j.layout || !other.Crowded() {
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

func TestImpossibleJobIsRefused(t *testing.T) {
	for want, config := range map[string]Config{
		"0 ranks":     {},
		"1025 ranks":  {Ranks: MaxRanks + 1},
		`"ring=1000"`: {Ranks: 1, Tuning: "ring=1000"},
	} {
		for _, construct := range []func(Config) (*Job, error){Local, Create} {
			_, err := construct(config)
			wantError(t, err, want)
		}
	}
	_, err := Create(Config{Ranks: 1, TraceDir: strings.Repeat("d", 16<<10)})
	wantError(t, err, "the limit is 16384")
}

var smallest = Config{Ranks: 2, Tuning: "ring=512,fragments=1,fragment=64,heap=64k"}

func TestAttachSaysWhatIsWrong(t *testing.T) {
	replace := func(old, with string) func(*Job) {
		return func(j *Job) { copy(j.header.config[bytes.Index(j.header.config[:], []byte(old)):], with) }
	}
	for want, damage := range map[string]func(*Job){
		"holds no job":                     func(j *Job) { j.header.version.Store(0) },
		"launcher has layout version 4660": func(j *Job) { j.header.version.Store(magic | 0x1234) },
		"settings of 16385 bytes":          func(j *Job) { j.header.configLen = 16385 },
		"corrupt: unexpected EOF":          func(j *Job) { j.header.configLen-- },
		`corrupt: tuning "ring=513"`:       replace("ring=512", "ring=513"),
		"corrupt: it describes":            replace("heap=64k", "heap=64m"),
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

func TestOnlyOneJoinsAsARank(t *testing.T) {
	bothKinds(t, smallest, func(t *testing.T, j *Job) {
		m := j.Member(1)
		if err := m.Join(); err != nil || m.State() != Running || j.Member(0).State() != Absent {
			t.Fatalf("Join gave %v; the states are %d and %d", err, j.Member(0).State(), m.State())
		}
		if pid, namespace := m.PID(); pid != os.Getpid() || j.InProcess() && namespace != 0 {
			t.Errorf("process %d in namespace %d", pid, namespace)
		}
		wantError(t, m.Join(), "already joined the job as rank 1")
	})
}

func TestWatcherSeesTheStateOrGetsNews(t *testing.T) {
	const watcher, bystander = 99, 98
	j := must(Local(Config{Ranks: 100}))
	news := j.Member(watcher).News()
	if j.Member(0).Watch(watcher); news.Load() != 0 {
		t.Fatal("news of nothing")
	}
	for state, want := range []uint64{Running: 0, Finishing: 1, Finished: 2} {
		if j.Member(0).Advance(State(state)); news.Load() != want || j.Member(bystander).News().Load() != 0 {
			t.Fatalf("in state %d the watcher has had news %d times, want %d and the bystander none", state, news.Load(), want)
		}
	}
	if got := j.Member(0).Watch(bystander); got != Finished {
		t.Errorf("a late watcher sees state %d", got)
	}
}

func TestFirstFailureWins(t *testing.T) {
	const ranks = 8
	bothKinds(t, Config{Ranks: ranks}, func(t *testing.T, j *Job) {
		if _, failed := j.Failure(); failed || j.Failed() {
			t.Fatal("a new job has failed")
		}
		winners := make(chan int, ranks)
		var all sync.WaitGroup
		for rank := range ranks {
			all.Go(func() {
				if j.Member(rank).Record(10+rank, strings.Repeat("x", rank)); j.Fail(rank) {
					winners <- rank
				}
			})
		}
		all.Wait()
		if len(winners) != 1 {
			t.Fatalf("%d failures were the first", len(winners))
		}
		rank := <-winners
		j.Member(rank).Record(1, "second thoughts")
		j.Stop(errors.New("too late"))
		if got, _ := j.Failure(); got != (Failure{rank, 10 + rank, strings.Repeat("x", rank)}) || !j.Failed() {
			t.Errorf("rank %d failed first, but the failure is %+v", rank, got)
		}
	})
}

func TestStopHasNoCulprit(t *testing.T) {
	j, cause := must(Local(smallest)), errors.New("enough")
	wantError(t, j.StopCause(), "launcher")
	j.Stop(cause)
	j.Stop(errors.New("too late"))
	if got, failed := j.Failure(); !failed || got != (Failure{Rank: Outside}) || !errors.Is(j.StopCause(), cause) {
		t.Errorf("the failure is %+v, %v, because of %v", got, failed, j.StopCause())
	}
}

func TestLastWordsAreCutAtACharacter(t *testing.T) {
	m := must(Local(smallest)).Member(0)
	m.Record(3, strings.Repeat("€", 1000))
	if code, cause, ok := m.Recorded(); !ok || code != 3 || cause != strings.Repeat("€", len(m.cause)/3) {
		t.Errorf("got %d, %q, %v", code, cause, ok)
	}
	for _, n := range []int32{0, -1, int32(len(m.cause)) + 2, -1 << 31} {
		m.causeLen.Store(n)
		if _, cause, ok := m.Recorded(); ok {
			t.Errorf("with the length word at %d, got %q", n, cause)
		}
	}
}

func TestNoCopyOutlastsQuiesce(t *testing.T) {
	j := must(Local(smallest))
	if !j.BeginCopy() {
		t.Fatal("a healthy job refuses a copy")
	}
	j.Fail(0)
	copied := false
	go func() {
		copied = true
		j.EndCopy()
	}()
	if finishes(t, "Quiesce", j.Quiesce); !copied || j.BeginCopy() {
		t.Error("a copy is in progress, or may begin, after Quiesce")
	}
}

func TestSet(t *testing.T) {
	var s Set
	members := []int{0, 63, 64, 65, 700, MaxRanks - 1}
	var all sync.WaitGroup
	for rank := range MaxRanks {
		all.Go(func() {
			if s.Add(rank); !slices.Contains(members, rank) {
				s.Remove(rank)
			}
		})
	}
	all.Wait()
	for n := range MaxRanks {
		below, is := slices.BinarySearch(members, n)
		if got := slices.Collect(s.Below(n)); !slices.Equal(got, members[:below]) || s.Has(n) != is {
			t.Fatalf("Below(%d) is %v, and Has is %v", n, got, s.Has(n))
		}
	}
	for rank := range s.Below(MaxRanks) {
		if s.Empty(rank + 1) {
			t.Errorf("empty with %d in it", rank)
		}
		s.Remove(rank)
	}
	if !s.Empty(MaxRanks) {
		t.Errorf("%v are left", slices.Collect(s.Below(MaxRanks)))
	}
}
