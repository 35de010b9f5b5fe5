package hang

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxDetailed is how many groups of ranks are described in full.
const maxDetailed = 32

// A style is a way to describe a rank. The later ones make more ranks alike.
type style int

const (
	exact    style = iota
	relative       // peers by their distance from the rank
	brief          // the calls alone
)

// A group is a sorted list of ranks whose entries are the same in some style.
type group struct {
	ranks []int
	style style
}

// groupRanks divides the ranks into groups, in the order of their first members.
func groupRanks(ranks []rankState) []group {
	var groups []group
	rest := make([]int, len(ranks))
	for rank := range rest {
		rest[rank] = rank
	}
	// take moves up to limit groups of at least the given size out of rest.
	take := func(s style, least, limit int) {
		alike := map[string][]int{}
		keys := make([]string, len(ranks))
		for _, rank := range rest {
			keys[rank] = entry(ranks, rank, s, func(int) string { return "" })
			alike[keys[rank]] = append(alike[keys[rank]], rank)
		}
		taken := map[string]bool{}
		rest = slices.DeleteFunc(rest, func(rank int) bool {
			if key := keys[rank]; !taken[key] && len(alike[key]) >= least && len(groups) < limit {
				groups, taken[key] = append(groups, group{alike[key], s}), true
			}
			return taken[keys[rank]]
		})
	}
	take(exact, 2, maxDetailed/2)
	take(relative, 5, maxDetailed)
	take(exact, 1, maxDetailed)
	take(brief, 1, len(ranks))
	slices.SortFunc(groups, func(a, b group) int { return cmp.Compare(a.ranks[0], b.ranks[0]) })
	return groups
}

// ranges writes sorted ranks as in "0-3,7,10-20/2".
func ranges(ranks []int) string {
	var parts []string
	for len(ranks) > 0 {
		n, step := 1, 0
		if len(ranks) > 1 {
			step = ranks[1] - ranks[0]
		}
		for n < len(ranks) && ranks[n]-ranks[n-1] == step {
			n++
		}
		switch {
		case step == 1:
			parts = append(parts, fmt.Sprintf("%d-%d", ranks[0], ranks[n-1]))
		case n > 4:
			parts = append(parts, fmt.Sprintf("%d-%d/%d", ranks[0], ranks[n-1], step))
		default:
			parts, n = append(parts, strconv.Itoa(ranks[0])), 1
		}
		ranks = ranks[n:]
	}
	return strings.Join(parts, ",")
}
