package trace

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

func open(t testing.TB, dir string, rank, limit int) *journal {
	j, err := newJournal(dir, rank, 2, limit)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

// pass records n blocking sends or receives of 1 KiB.
func pass(j *journal, n int, side flags, peer int32) {
	for range n {
		r := j.begin(record{name: labelOf("a \"call\"\n"), commName: labelOf("world"), peer: peer, bytes: 1024, flags: blocks | matched | side})
		j.complete(r, func() {})
		j.end(r)
	}
}

// merge returns how many events of each phase a trace has, and its summary.
func merge(t *testing.T, dir string) (map[string]int, string) {
	var out bytes.Buffer
	summary, err := Merge(&out, dir, 2)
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
	const calls, limit = 2048, growth + 7
	for name, fill := range map[string]func(t *testing.T, dir string){
		"at its limit": func(t *testing.T, dir string) { pass(open(t, dir, 0, limit), calls, sends, 1) },
		"when the file cannot grow": func(t *testing.T, dir string) {
			j := open(t, dir, 0, calls)
			pass(j, limit, sends, 1)
			if j.records = j.records[:limit]; j.file.Close() != nil {
				t.Fatal("cannot close the part")
			}
			pass(j, calls-limit, sends, 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			fill(t, dir)
			pass(open(t, dir, 1, calls), calls, receives, 0)
			phases, summary := merge(t, dir)
			if phases["X"] != limit+calls || phases["s"] != limit || phases["f"] != limit {
				t.Errorf("the events are %v", phases)
			}
			if !strings.Contains(summary, " 1 (2.0 MiB)\n") || !strings.Contains(summary, "last 1529 calls") {
				t.Error(summary)
			}
		})
	}
}

func TestOverlappingWaitsCountOnce(t *testing.T) {
	j := open(t, t.TempDir(), 0, 8)
	first, second := j.begin(record{flags: blocks}), j.begin(record{flags: blocks})
	j.end(first)
	j.end(second)
	busy := j.begin(record{})
	j.end(busy)
	if j.waited != second.end-first.start || first.lane != 0 || second.lane != 1 || busy.lane != 0 {
		t.Errorf("waited %v for %+v, %+v and %+v", j.waited, first, second, busy)
	}
}

func TestSummary(t *testing.T) {
	const s = time.Second
	got := summarize([]*reading{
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

// Whatever a rank writes over its part, the result is an error or JSON.
func FuzzMerge(f *testing.F) {
	dir := f.TempDir()
	pass(open(f, dir, 0, 3), 3, sends, 1)
	whole, err := os.ReadFile(partPath(dir, 0))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(whole[:10])
	f.Add(whole[:len(whole)-1])
	for off := 0; off < len(whole); off += 4 {
		for _, noise := range []string{"\xff\xff\xff\xff", "\xff\xff\xff\x7f"} {
			f.Add([]byte(string(whole[:off]) + noise + string(whole[off+4:])))
		}
	}
	f.Fuzz(func(t *testing.T, part []byte) {
		dir := t.TempDir()
		if err := os.WriteFile(partPath(dir, 0), part, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Merge(io.Discard, dir, 2); err == nil {
			merge(t, dir)
		}
	})
}
