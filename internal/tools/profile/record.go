package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strconv"
	"time"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/request"
)

// sampleEvery is the interval of Go's CPU profiler, and so ours too.
const sampleEvery = 10 * time.Millisecond

// A Period is one entry of a journal, which is a stream of JSON values.
type Period struct {
	CPU    []byte // in pprof's format
	Heap   []byte // likewise, since the process began
	Sleeps []Sleep
}

// A Sleep is the time for which a rank slept in one place.
type Sleep struct {
	Stack []Frame // innermost first
	Time  time.Duration
}

// A Frame is a line of a function.
type Frame struct {
	Function, File string
	Line           int
}

// Journal returns the path of a rank's journal.
func Journal(dir string, rank int) string { return filepath.Join(dir, strconv.Itoa(rank)) }

// A recorder is the state of the goroutine that writes a rank's journal.
type recorder struct {
	member  *job.Member
	pool    *request.Pool
	journal *json.Encoder
	cpu     bytes.Buffer
	sleeps  map[string]*Sleep // by program counters
}

// Start begins a rank's journal in the job's directory for them. Calling stop completes it.
func Start(m *job.Member, pool *request.Pool) (stop func() error, err error) {
	file, err := os.Create(Journal(m.Job().Config.ProfileJournals, m.Rank()))
	if err != nil {
		return nil, err
	}
	r := &recorder{member: m, pool: pool, journal: json.NewEncoder(file)}
	if err := r.beginPeriod(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	stopping, result := make(chan struct{}), make(chan error, 1)
	go func() { result <- errors.Join(r.run(stopping), file.Close()) }()
	return func() error {
		close(stopping)
		return <-result
	}, nil
}

func (r *recorder) run(stopping <-chan struct{}) error {
	ticker := time.NewTicker(sampleEvery)
	defer ticker.Stop()
	started := time.Now()
	for began, sampled := started, started; ; {
		select {
		case <-stopping:
			runtime.GC() // the heap profile is as of the last collection
			return r.endPeriod()
		case <-ticker.C:
		}
		now := time.Now()
		r.sampleSleep(now.Sub(sampled))
		// Periods grow with the run, so that a long one has a short journal.
		if sampled = now; now.Sub(began) >= max(time.Second, now.Sub(started)/20) {
			if err := r.endPeriod(); err != nil {
				return err
			}
			if err := r.beginPeriod(); err != nil {
				return err
			}
			began = now
		}
	}
}

func (r *recorder) beginPeriod() error {
	r.cpu.Reset()
	r.sleeps = map[string]*Sleep{}
	return pprof.StartCPUProfile(&r.cpu)
}

func (r *recorder) endPeriod() error {
	pprof.StopCPUProfile()
	var heap bytes.Buffer
	if err := pprof.WriteHeapProfile(&heap); err != nil {
		return err
	}
	period := Period{CPU: r.cpu.Bytes(), Heap: heap.Bytes()}
	for _, sleep := range r.sleeps {
		period.Sleeps = append(period.Sleeps, *sleep)
	}
	return r.journal.Encode(period)
}

// sampleSleep charges the time since the last sample to the call in which the rank is
// asleep, if it is. Of several blocked calls, that is the one which polls for them all.
func (r *recorder) sampleSleep(elapsed time.Duration) {
	if asleep, _ := r.member.Sleeping(); !asleep {
		return
	}
	r.pool.Lock()
	defer r.pool.Unlock()
	for wait := range r.pool.Blocked() {
		pcs := wait.Stack.PCs()
		key := fmt.Sprint(pcs)
		if r.sleeps[key] == nil {
			r.sleeps[key] = &Sleep{Stack: frames(pcs)}
		}
		r.sleeps[key].Time += elapsed
		break
	}
}

func frames(pcs []uintptr) (stack []Frame) {
	for frames, more := runtime.CallersFrames(pcs), len(pcs) > 0; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function != "runtime.goexit" { // which Go's profiles leave out
			stack = append(stack, Frame{frame.Function, frame.File, frame.Line})
		}
	}
	return stack
}
