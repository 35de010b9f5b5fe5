package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"text/tabwriter"
	"time"
)

// Inspect lists the generations, newest first, and verifies every byte of the committed
// ones. It passes the newest whole one to describe, last of all. It fails if any is not
// whole, or with [ErrNotCheckpoint]. It changes nothing and takes no lock, so a job may be running.
func (d Dir) Inspect(w io.Writer, describe func(Generation) error) error {
	l, err := d.scan()
	if err != nil {
		return err
	}
	if !l.used() {
		return withPath(d.path, ErrNotCheckpoint)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "GENERATION\tCOMMITTED\tRANKS\tBYTES\tSTATE")
	var faults []error
	var resumable []Committed
	var newest Generation
	for _, g := range l.gens {
		if !g.committed() {
			if g.pending {
				fmt.Fprintf(table, "%d\t-\t-\t-\tnot committed\n", g.number)
			}
			continue
		}
		c, size := d.verifyGeneration(g)
		if c.Err != nil && d.prunedSinceScan(g) {
			continue
		}
		state := stateOf(c.Err)
		if l.finished(g.number) {
			state += ", of a finished job"
		} else {
			resumable = append(resumable, c)
		}
		when, ranks, bytes := "-", "-", "-"
		if c.Ranks > 0 {
			when, ranks = c.Time.Format(time.RFC3339), fmt.Sprint(c.Ranks)
		}
		if c.Err == nil {
			bytes, newest = fmt.Sprint(size), cmp.Or(newest, c.Generation)
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\n", g.number, when, ranks, bytes, state)
		faults = append(faults, c.Err)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if _, err = fmt.Fprintln(w, describeNextRun(resumable, len(l.marks) > 0)); err == nil && newest.Number != 0 {
		if err = describe(newest); err != nil && d.prunedSinceScan(genDir{number: newest.Number}) {
			err = nil
		}
	}
	return errors.Join(append(faults, err)...)
}

// verifyGeneration verifies a generation, and adds up the data in it.
func (d Dir) verifyGeneration(g genDir) (c Committed, size uint64) {
	if c = d.manifest(g); c.Err == nil {
		c.Err = d.eachRank(c.Generation, func(r *Reader) error {
			size += r.dataSize
			return r.Verify()
		})
	}
	return c, size
}

// prunedSinceScan reports whether a running job has pruned g since it was scanned.
func (d Dir) prunedSinceScan(g genDir) bool {
	now := d.scanGeneration(g.number)
	now.err = ignore(now.err, fs.ErrNotExist)
	return g.err == nil && !now.committed()
}

func stateOf(err error) string {
	switch {
	case err == nil:
		return "whole"
	case errors.Is(err, ErrVersion):
		return "newer format"
	case errors.Is(err, ErrDamaged):
		return "damaged"
	}
	return "unreadable"
}

// describeNextRun says what the next run will do, given the generations that it may
// resume, newest first, and whether the directory has a finished mark.
func describeNextRun(resumable []Committed, marked bool) string {
	switch whole := slices.IndexFunc(resumable, func(c Committed) bool { return c.Err == nil }); {
	case slices.ContainsFunc(resumable, func(c Committed) bool { return errors.Is(c.Err, ErrVersion) }):
		return "A newer release is needed to resume."
	case whole >= 0:
		return fmt.Sprintf("The next run resumes from generation %d.", resumable[whole].Number)
	case len(resumable) > 0:
		return "No generation is whole; the next run will be refused."
	case marked:
		return "The job finished; the next run starts afresh."
	}
	return "Nothing is committed; the next run starts afresh."
}
