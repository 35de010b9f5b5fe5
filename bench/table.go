package bench

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A table prints rows as they are measured: in columns under lines that start
// with #, as OSU's benchmarks do, or as CSV.
type table struct {
	w       io.Writer
	csv     bool
	title   string
	columns []string
	started bool
}

func (t *table) row(cells ...string) error {
	if t.csv {
		rows := [][]string{t.columns, cells}
		if t.started {
			rows = rows[1:]
		}
		t.started = true
		return csv.NewWriter(t.w).WriteAll(rows)
	}
	text := t.align(cells)
	if !t.started {
		text = "# " + t.title + "\n#" + t.align(t.columns)[1:] + text
	}
	t.started = true
	_, err := io.WriteString(t.w, text)
	return err
}

func (t *table) align(cells []string) string {
	const narrowest = 10
	var line strings.Builder
	for i, cell := range cells {
		fmt.Fprintf(&line, "  %*s", max(len(t.columns[i]), narrowest), cell)
	}
	return line.String() + "\n"
}

func fixed(x float64, decimals int) string { return strconv.FormatFloat(x, 'f', decimals, 64) }

// micros writes nanoseconds as microseconds.
func micros(ns float64) string { return fixed(ns/1e3, 3) }
