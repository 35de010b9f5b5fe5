//go:build linux

package main

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/shmrun/shmrun/internal/job"
)

type event struct {
	Ph, Name string
	Tid, ID  int
	TS, Dur  float64
	Args     struct {
		To, From, Bytes int
		Comm            string
	}
}

func (e *event) rank() int { return (e.Tid - 1) % job.MaxRanks }

func (e *event) covers(at float64) bool { return e.TS < at && at < e.TS+e.Dur }

func readTrace(path string) ([]event, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var trace struct{ TraceEvents []event }
	err = json.Unmarshal(text, &trace)
	return trace.TraceEvents, err
}

// enclosing returns the slice that a viewer ties an arrow's end to.
func enclosing(events []event, end event) (innermost event) {
	innermost.Dur = math.Inf(1)
	for _, e := range events {
		if e.Ph == "X" && e.Tid == end.Tid && e.covers(end.TS) && e.Dur < innermost.Dur {
			innermost = e
		}
	}
	return innermost
}

func TestArrowsJoinEachSendToItsReceive(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "trace.json")
	out, code := shmrun(t, "-n", "3", "--trace", path, bin+"/rank", "mingle")
	if code != "0" || !regexp.MustCompile(`\n0 +[\d.]+s +\d+% +1 \(1.0 MiB\), 2 \(1.0 MiB\)\n`).MatchString(out) {
		t.Fatalf("exit code %s:\n%s", code, out)
	}
	events, err := readTrace(path)
	if err != nil {
		t.Fatal(err)
	}

	starts, ends, calls := map[int]event{}, map[int]event{}, map[string]int{}
	for _, e := range events {
		switch e.Ph {
		case "s":
			starts[e.ID] = e
		case "f":
			ends[e.ID] = e
		case "X":
			if e.rank() == 0 {
				calls[e.Name]++
			}
			for _, outer := range events {
				if outer.Ph == "X" && outer.Tid == e.Tid && outer.covers(e.TS) && !outer.covers(e.TS+e.Dur) {
					t.Errorf("%+v neither contains nor avoids %+v", outer, e)
				}
			}
		}
	}
	want := map[string]int{
		"Split": 1, "Irecv": 3, "Wait": 1, "Isend": 3, "WaitAll": 1, "Probe": 1, "Mprobe": 1, "Mrecv": 1, "Sendrecv": 1,
		"Recv": 1, "Barrier": 1, "Ssend": 1, "Finalize": 1, "sent": 1, "received": 3,
	}
	if !maps.Equal(calls, want) {
		t.Errorf("rank 0's slices are %v, want %v", calls, want)
	}
	if len(starts) != 15 || len(ends) != 15 {
		t.Errorf("%d arrows start and %d end, want 15", len(starts), len(ends))
	}
	for id, start := range starts {
		send, recv := enclosing(events, start), enclosing(events, ends[id])
		if start.TS >= ends[id].TS || send.Args.To != recv.rank() || recv.Args.From != send.rank() ||
			send.Args.Bytes != recv.Args.Bytes || send.Args.Comm != recv.Args.Comm {
			t.Errorf("an arrow joins %+v to %+v", send, recv)
		}
	}
}
