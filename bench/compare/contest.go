package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// contest runs one suite. The order of the contestants reverses every round, so
// that a drift in the machine favors none.
func (a *arena) contest(ctx context.Context, s suite, rounds int) (result, error) {
	r := result{suite: s}
	field := []contestant{a.ours}
	if s.shared {
		field[0].program = slices.Concat(a.ours.program, []string{"--shared"})
	}
	for _, peer := range a.peers {
		if peer.spins && s.ranks > a.cpus {
			r.absent = append(r.absent, peer.name)
		} else {
			field = append(field, peer)
		}
	}
	if len(field) == 1 {
		return r, nil
	}

	records := make([]record, len(field))
	for round := range rounds {
		fmt.Fprintf(a.log, "compare: %s, round %d of %d\n", s.name, round+1, rounds)
		for i := range field {
			if round%2 == 0 {
				i = len(field) - 1 - i
			}
			one, err := a.run(ctx, field[i], s)
			if err != nil {
				return r, err
			}
			records[i] = record{field[i].name, append(records[i].runs, one)}
		}
	}
	r.ours, r.peers = records[0], records[1:]
	return r, nil
}

func (a *arena) run(ctx context.Context, c contestant, s suite) (r run, err error) {
	if r.before, err = a.probe(ctx); err != nil {
		return r, err
	}
	if r.times, err = c.measure(ctx, s.ranks, s.cells); err != nil {
		return r, err
	}
	r.after, err = a.probe(ctx)
	return r, err
}

// probe returns the floor, in nanoseconds.
func (a *arena) probe(ctx context.Context) (float64, error) {
	out, err := a.floor.output(ctx)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(out), 64)
}
