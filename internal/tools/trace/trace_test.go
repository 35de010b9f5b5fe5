package trace

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/request"
)

// newPart returns a part with room for limit calls, in a job of two ranks.
func newPart(limit int) []byte { return overlay.Make(recordsAt(2) + limit*overlay.Size[record]()) }

// pass records n blocking sends or receives of 1 KiB.
func pass(j *journal, n int, side flags, peer int32) {
	for range n {
		r := j.begin(record{name: labelOf("a \"call\"\n"), commName: labelOf("world"), peer: peer, bytes: 1024, flags: blocks | matched | side})
		j.complete(r, nil, request.Status{Source: request.Undefined}, nil)
		j.end(r)
	}
}

// merge returns how many events of each phase a trace has, and its summary.
func merge(t *testing.T, parts ...[]byte) (map[string]int, string) {
	var out bytes.Buffer
	summary, err := Merge(&out, parts)
	if err != nil {
		t.Fatal(err)
	}
	var trace struct{ TraceEvents []struct{ Ph string } }
	if err := json.Unmarshal(out.Bytes(), &trace); err != nil {
		t.Fatal(err)
	}
	phases := map[string]int{}
	for _, e := range trace.TraceEvents {
		phases[e.Ph]++
	}
	return phases, summary
}

func TestAFullPartLeavesWholeArrowsAndTotals(t *testing.T) {
	const calls, limit = 2048, 519
	sender, receiver := newPart(limit), newPart(calls)
	pass(newJournal(sender, 2), calls, sends, 1)
	pass(newJournal(receiver, 2), calls, receives, 0)
	phases, summary := merge(t, sender, receiver)
	if phases["X"] != limit+calls || phases["s"] != limit || phases["f"] != limit {
		t.Errorf("the events are %v", phases)
	}
	if !strings.Contains(summary, " 1 (2.0 MiB)\n") || !strings.Contains(summary, "last 1529 calls") {
		t.Error(summary)
	}
}

func TestOverlappingWaitsCountOnce(t *testing.T) {
	j := newJournal(newPart(8), 2)
	first, second := j.begin(record{flags: blocks}), j.begin(record{flags: blocks})
	j.end(first)
	j.end(second)
	busy := j.begin(record{})
	j.end(busy)
	if j.waited != second.end-first.start || first.row != 0 || second.row != 1 || busy.row != 0 {
		t.Errorf("waited %v for %+v, %+v and %+v", j.waited, first, second, busy)
	}
}

func TestSummary(t *testing.T) {
	const s = time.Second
	got := summarize([]*partView{
		{header: header{began: s, ended: 3 * s, waited: s / 2}, sent: []traffic{{messages: 1, bytes: 9999}, {messages: 1, bytes: 8}, {messages: 2, bytes: 1024}}},
		{header: header{began: s, waited: s, waitingSince: 3 * s}, sent: []traffic{{messages: 1, bytes: 2}, {}, {}}},
		{sent: make([]traffic, 3)},
	}, 5*s)
	want := `RANK  TIME    WAITING  HEAVIEST PEERS (SENT AND RECEIVED)
0     2.000s  25%      2 (1.0 KiB), 1 (10 B)
1     4.000s  75%      0 (10 B)
2     -       -        -
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// Whatever a rank writes over its part, the result is JSON.
func FuzzMerge(f *testing.F) {
	whole := newPart(3)
	pass(newJournal(whole, 2), 3, sends, 1)
	f.Add(whole[:10])
	f.Add(whole[:len(whole)-1])
	for off := 0; off < len(whole); off += 4 {
		for _, noise := range []string{"\xff\xff\xff\xff", "\xff\xff\xff\x7f"} {
			f.Add([]byte(string(whole[:off]) + noise + string(whole[off+4:])))
		}
	}
	f.Fuzz(func(t *testing.T, written []byte) {
		part := newPart(3)
		copy(part, written)
		merge(t, part, newPart(3))
	})
}
