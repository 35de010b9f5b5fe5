package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// heaviest is how many of a rank's peers the summary names.
const heaviest = 3

// summarize tabulates the parts of a job that ended at the given time.
func summarize(parts []*partView, over time.Duration) string {
	var out strings.Builder
	var unlisted int64
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RANK\tTIME\tWAITING\tHEAVIEST PEERS (SENT AND RECEIVED)")
	for rank, p := range parts {
		if p.began == 0 {
			fmt.Fprintf(table, "%d\t-\t-\t-\n", rank)
			continue
		}
		ended := cmp.Or(p.ended, over)
		lived, waited := ended-p.began, p.waited+max(0, ended-cmp.Or(p.waitingSince, ended))
		fmt.Fprintf(table, "%d\t%.3fs\t%.0f%%\t%s\n",
			rank, lived.Seconds(), 100*waited.Seconds()/lived.Seconds(), peersOf(parts, rank))
		unlisted += p.unlisted
	}
	_ = table.Flush() // a Builder takes everything
	if unlisted > 0 {
		fmt.Fprintf(&out, "The last %d calls are in this table but not in the trace, which lists up to %d for each rank.\n",
			unlisted, MaxCalls/len(parts))
	}
	return out.String()
}

func peersOf(parts []*partView, rank int) string {
	type peer struct {
		rank            int
		messages, bytes int64
	}
	var peers []peer
	for other, p := range parts {
		out, in := parts[rank].sent[other], p.sent[rank]
		if other != rank && out.messages+in.messages > 0 {
			peers = append(peers, peer{other, out.messages + in.messages, out.bytes + in.bytes})
		}
	}
	slices.SortStableFunc(peers, func(a, b peer) int {
		return cmp.Or(cmp.Compare(b.bytes, a.bytes), cmp.Compare(b.messages, a.messages))
	})
	var names []string
	for _, p := range peers[:min(len(peers), heaviest)] {
		names = append(names, fmt.Sprintf("%d (%s)", p.rank, size(p.bytes)))
	}
	return cmp.Or(strings.Join(names, ", "), "-")
}

func size(bytes int64) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
	value, units := float64(bytes)/1024, "KMGTPE"
	for ; value >= 1024; value /= 1024 {
		units = units[1:]
	}
	return fmt.Sprintf("%.1f %ciB", value, units[0])
}
