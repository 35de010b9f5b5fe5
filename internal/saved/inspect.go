package saved

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/shmrun/shmrun/internal/store"
)

// Inspect lists and verifies a directory's checkpoints, and lists the values of the newest whole one.
func Inspect(w io.Writer, path string) error {
	dir, err := store.At(path, store.OS{})
	if err != nil {
		return err
	}
	return dir.Inspect(w, func(g store.Generation) error {
		c := Open(dir, g)
		fmt.Fprintln(w)
		return errors.Join(c.List(w), c.Close())
	})
}

// A row sums up the sections that have one name and one type.
type row struct {
	Entry
	ranks    int
	elements uint64
	bytes    int64
}

// List writes a table of the checkpoint's values.
func (c *Checkpoint) List(w io.Writer) error {
	var rows []*row
	known, messages := map[store.Label]*row{}, 0
	for rank := range c.Ranks {
		x, err := c.index(rank)
		if err != nil {
			return err
		}
		for _, e := range x.entries {
			if e.Kind == store.Message {
				messages++
			}
			if !e.IsValue() {
				continue
			}
			key := store.Label{Kind: e.Kind, Scope: e.Scope, Name: e.Name, Type: e.Type}
			r := known[key]
			if r == nil {
				r = &row{Entry: e}
				known[key], rows = r, append(rows, r)
			}
			r.ranks, r.elements, r.bytes = r.ranks+1, r.elements+e.Count, r.bytes+e.Size
		}
		delete(c.indexes, rank)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Generation %d has %d messages in flight, and these values:\nNAME\tKIND\tTYPE\tSHAPE\tFILES\tBYTES\n", c.Number, messages)
	for _, r := range rows {
		kind, shape := r.Scope.String(), "-"
		switch {
		case r.Kind == store.Required:
			kind = "required value"
		case r.Scope == store.Distributed:
			dims, err := c.Dims(r.Entry)
			if err != nil {
				return err
			}
			shape = strings.ReplaceAll(strings.Trim(fmt.Sprint(dims), "[]"), " ", "x")
		case r.Scope == store.List, r.Scope == store.Replicated && r.Kind == store.Raw:
			shape = fmt.Sprint(r.elements)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%d\n", printable(r.Name), kind, printable(r.Type), shape, r.ranks, r.bytes)
	}
	return table.Flush()
}

// printable quotes text that would upset a table or a terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(text)
	}
	return text
}
