package main

import (
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"strings"
)

// The chart has no background. Its colors are mid-tones, which stand out from
// white and from black alike.
const (
	inkColor    = "#737b85"
	fasterColor = "#2f81d8"
	slowerColor = "#cf6a1e"
)

// The chart's layout, in pixels.
const (
	chartWidth = 720
	rowHeight  = 20
	barHeight  = 13
	barLeft    = 160
	barRoom    = 500
	// A longer bar is cut short, so that one bad cell does not flatten the rest.
	longestRatio = 2
)

const chartTitle = "shmrun's time over the best peer's (shorter is faster)"

// chart draws a bar for each cell's ratio, as SVG.
func chart(results []result) string {
	longest := 1.0
	for _, r := range results {
		for _, c := range r.cells {
			longest = max(longest, min(r.ratio(c), longestRatio))
		}
	}
	length := func(ratio float64) float64 { return min(ratio, longest) / longest * barRoom }
	even := barLeft + length(1)

	var b strings.Builder
	y := rowHeight
	writeText(&b, 0, y, `font-size="15" font-weight="bold"`, chartTitle)
	for _, r := range results {
		if len(r.peers) == 0 {
			continue
		}
		y += rowHeight * 3 / 2
		writeText(&b, 0, y, `font-weight="bold"`, r.String())
		fmt.Fprintf(&b, `<path d="M%.1f %dv%d" stroke="%s" stroke-dasharray="3 3"/>`+"\n",
			even, y+5, rowHeight*len(r.cells), inkColor)
		for _, c := range r.cells {
			y += rowHeight
			ratio, color := r.ratio(c), fasterColor
			if ratio > 1 {
				color = slowerColor
			}
			writeText(&b, barLeft-8, y, `text-anchor="end"`, c.String())
			fmt.Fprintf(&b, `<rect x="%d" y="%d" width="%.1f" height="%d" rx="2" fill="%s"/>`+"\n",
				barLeft, y-barHeight+2, length(ratio), barHeight, color)
			if ratio > longest {
				writeText(&b, barLeft+barRoom+2, y, `font-weight="bold"`, "»")
			}
			writeText(&b, chartWidth-4, y, `text-anchor="end"`, fmt.Sprintf("%.2f", ratio))
		}
	}
	y += rowHeight
	writeText(&b, even, y, `text-anchor="middle" font-size="11"`, "best peer")
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d"`+
		` role="img" font-family="sans-serif" font-size="13" fill="%[3]s">`+"\n<title>%[4]s</title>\n%[5]s</svg>\n",
		chartWidth, y+rowHeight/2, inkColor, html.EscapeString(chartTitle), b.String())
}

func writeText(b *strings.Builder, x float64, y int, attributes, text string) {
	fmt.Fprintf(b, `<text x="%.1f" y="%d" %s>%s</text>`+"\n", x, y, attributes, html.EscapeString(text))
}

// replaceable checks that writing to path would destroy nothing but an earlier chart.
func replaceable(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0:
		return nil
	case info.Mode().IsRegular() && info.Size() < 1<<20:
		text, err := os.ReadFile(path)
		if err != nil || len(text) == 0 || strings.Contains(string(text), "<title>"+html.EscapeString(chartTitle)+"</title>") {
			return err
		}
	}
	return fmt.Errorf("%s exists and is not a chart of ours; remove it, or choose another name", path)
}
