package main

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"
)

var (
	small = cell{"pingpong", 8}
	large = cell{"echo", mib}
)

// steady makes a run that saw one floor.
func steady(floor, smallNs, largeNs float64) run {
	return run{floor, floor, map[cell]float64{small: smallNs, large: largeNs}}
}

func sample() result {
	return result{
		suite: suite{title: "Both", ranks: 2, cells: []cell{small, large}},
		ours:  record{"shmrun", []run{steady(30, 50, 40e3)}},
		peers: []record{
			{"a|b", []run{steady(31, 100, 200e3)}},
			{"c", []run{steady(40, 1250, 5e3)}},
		},
		absent: []string{"<d>"},
	}
}

func TestRatioPairsRunsByFloor(t *testing.T) {
	fast, slow := steady(30, 50, 1), steady(300, 500, 1)
	theirFast := steady(32, 100, 1)
	moved := run{30, 300, theirFast.times}
	for name, test := range map[string]struct {
		ours, theirs []run
		want         float64
	}{
		"alike pairs only":    {[]run{fast, slow, slow, slow}, []run{theirFast, theirFast, theirFast}, 0.5},
		"too few alike pairs": {[]run{fast, slow, slow, slow}, []run{theirFast, theirFast}, 5},
		"a floor that moved":  {[]run{fast, fast, fast, slow, slow, slow, slow}, []run{moved}, 5},
		"an even count":       {[]run{fast, slow}, []run{theirFast}, 2.75},
	} {
		if got := ratio(record{runs: test.ours}, record{runs: test.theirs}, small); got != test.want {
			t.Errorf("%s: ratio = %v, want %v", name, got, test.want)
		}
	}
}

func TestMarkdown(t *testing.T) {
	const want = `
### Both, 2 ranks

| Cell | shmrun | a\|b | c | Ratio |
|---|--:|--:|--:|--:|
| pingpong 8 B | 50.0 ns | 100 ns | 1250 ns | 0.50 |
| echo 1 MiB | 40.0 µs | 200 µs | 5.00 µs | 8.00 |

Geometric mean of the ratios: 2.00. Floor: 30 to 40 ns, median 31.

\<d> is left out: it never yields a CPU, and there are more ranks than CPUs.
`
	if got := sample().markdown(); got != want {
		t.Errorf("got:%s\nwant:%s", got, want)
	}
}

type drawing struct {
	Texts []string `xml:"text"`
	Bars  []struct {
		Width float64 `xml:"width,attr"`
		Fill  string  `xml:"fill,attr"`
	} `xml:"rect"`
}

func parseChart(t *testing.T, svg string) (d drawing) {
	t.Helper()
	if err := xml.Unmarshal([]byte(svg), &d); err != nil {
		t.Fatalf("%v in:\n%s", err, svg)
	}
	return d
}

func TestChart(t *testing.T) {
	r := sample()
	r.title = `<b>&"`
	d := parseChart(t, chart([]result{r, {suite: suites[0]}}))
	for _, want := range []string{`<b>&", 2 ranks`, "pingpong 8 B", "0.50", "8.00", "»"} {
		if !slices.Contains(d.Texts, want) {
			t.Errorf("no text %q among %q", want, d.Texts)
		}
	}
	if len(d.Bars) != 2 {
		t.Fatalf("%d bars, want 2", len(d.Bars))
	}
	if bar := d.Bars[0]; math.Abs(bar.Width-barRoom*0.5/longestRatio) > 0.1 || bar.Fill != fasterColor {
		t.Errorf("the bar for 0.5 is %+v", bar)
	}
	if bar := d.Bars[1]; bar.Width != barRoom || bar.Fill != slowerColor {
		t.Errorf("the bar for 8 is %+v", bar)
	}
}

func TestParseTimes(t *testing.T) {
	times, err := parseTimes("a warning, 2 3\npingpong 2 8 71.5\necho 2 1048576 9.0", 2, []cell{small, large})
	if err != nil || times[small] != 71.5 || times[large] != 9 {
		t.Errorf("got %v, %v", times, err)
	}
	for out, want := range map[string]string{
		"":                    "no time for pingpong:8",
		"pingpong 2 16 1.0\n": "no time for pingpong:8",
		"pingpong 2 8 0.0\n":  "no time for pingpong:8",
		"pingpong 2 8 nan\n":  "no time for pingpong:8",
		"pingpong 1 8 1.0\n":  "asked for 2 ranks and got a job of 1",
	} {
		if _, err := parseTimes(out, 2, []cell{small}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", out, err, want)
		}
	}
}
