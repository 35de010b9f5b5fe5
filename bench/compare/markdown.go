package main

import (
	"fmt"
	"slices"
	"strings"
)

// Names come from other programs' output, and must stay text.
var markdownText = strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`, "\n", " ")

func preamble(libraries []string, cpus, rounds int) string {
	return fmt.Sprintf("shmrun beside %s. CPUs: %d. Runs of each: %d. Times are medians, for one operation.\n"+
		"A ratio is shmrun's time over the best peer's, from runs that saw the same floor; below 1, shmrun is faster.\n",
		markdownText.Replace(strings.Join(libraries, " and ")), cpus, rounds)
}

func (r result) markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "\n### %v\n", r.suite)
	if len(r.peers) > 0 {
		r.writeTable(&b)
		floors := r.floors()
		fmt.Fprintf(&b, "\nGeometric mean of the ratios: %.2f. Floor: %.0f to %.0f ns, median %.0f.\n",
			r.geometricMean(), slices.Min(floors), slices.Max(floors), median(floors))
	}
	for _, name := range r.absent {
		fmt.Fprintf(&b, "\n%s is left out: it never yields a CPU, and there are more ranks than CPUs.\n",
			markdownText.Replace(name))
	}
	return b.String()
}

func (r result) writeTable(b *strings.Builder) {
	records := r.records()
	b.WriteString("\n| Cell |")
	for _, each := range records {
		fmt.Fprintf(b, " %s |", markdownText.Replace(each.name))
	}
	fmt.Fprintf(b, " Ratio |\n|---|%s\n", strings.Repeat("--:|", len(records)+1))
	for _, c := range r.cells {
		fmt.Fprintf(b, "| %v |", c)
		// One unit to a row, so that its numbers compare at sight.
		per, unit := unitFor(r.ours.time(c))
		for _, each := range records {
			fmt.Fprintf(b, " %s %s |", threeFigures(each.time(c)/per), unit)
		}
		fmt.Fprintf(b, " %.2f |\n", r.ratio(c))
	}
}

func unitFor(ns float64) (per float64, unit string) {
	switch {
	case ns >= 1e6:
		return 1e6, "ms"
	case ns >= 1e3:
		return 1e3, "µs"
	}
	return 1, "ns"
}

func threeFigures(x float64) string {
	switch {
	case x >= 100:
		return fmt.Sprintf("%.0f", x)
	case x >= 10:
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.2f", x)
}
