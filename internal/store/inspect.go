package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"text/tabwriter"
	"time"
)

// Inspect lists the generations in dir, newest first, and verifies every byte
// of the committed ones. It fails if any of those is not whole, or with
// [ErrNotCheckpoint]. It changes nothing and takes no lock, so a job may be running.
func Inspect(w io.Writer, dir string) error {
	d, err := At(dir, OS{})
	if err != nil {
		return err
	}
	return d.Inspect(w)
}

// Inspect is the function [Inspect] for d.
func (d Dir) Inspect(w io.Writer) error {
	l, err := d.scan()
	if err != nil {
		return err
	}
	if !l.used() {
		return about(d.path, ErrNotCheckpoint)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "GENERATION\tCOMMITTED\tRANKS\tBYTES\tSTATE")
	var (
		faults []error
		next   outlook
	)
	for _, g := range l.gens {
		if !g.committed() {
			if g.pending {
				fmt.Fprintf(table, "%d\t-\t-\t-\tnot committed\n", g.number)
			}
			continue
		}
		c, size := d.examine(g)
		if c.Err != nil && d.retired(g) {
			continue
		}
		state := stateOf(c.Err)
		if l.finished(g.number) {
			state += ", of a finished job"
		} else {
			next.add(c)
		}
		when, ranks, bytes := "-", "-", "-"
		if c.Ranks > 0 {
			when, ranks = c.Time.Format(time.RFC3339), fmt.Sprint(c.Ranks)
		}
		if c.Err == nil {
			bytes = fmt.Sprint(size)
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\n", g.number, when, ranks, bytes, state)
		faults = append(faults, c.Err)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, next.describe(len(l.marks) > 0))
	return errors.Join(append(faults, err)...)
}

// examine verifies a generation, and adds up the data in it.
func (d Dir) examine(g genDir) (c Committed, size uint64) {
	if c = d.manifest(g); c.Err == nil {
		c.Err = d.eachRank(c.Generation, func(r *Reader) error {
			size += r.dataSize
			return r.Verify()
		})
	}
	return c, size
}

// retired reports whether a running job has pruned g since it was scanned.
func (d Dir) retired(g genDir) bool {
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

// An outlook works out what the next run will do, from the generations that
// it may resume, newest first.
type outlook struct {
	committed bool
	tooNew    bool
	resume    uint64
}

func (o *outlook) add(c Committed) {
	o.committed = true
	o.tooNew = o.tooNew || errors.Is(c.Err, ErrVersion)
	if c.Err == nil && o.resume == 0 {
		o.resume = c.Number
	}
}

func (o outlook) describe(marked bool) string {
	switch {
	case o.tooNew:
		return "A newer release is needed to resume."
	case o.resume > 0:
		return fmt.Sprintf("The next run resumes from generation %d.", o.resume)
	case o.committed:
		return "No generation is whole; the next run will be refused."
	case marked:
		return "The job finished; the next run starts afresh."
	}
	return "Nothing is committed; the next run starts afresh."
}
