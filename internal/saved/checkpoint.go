package saved

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/store"
)

// A Checkpoint reads the files of one generation. It is for one goroutine at a time.
type Checkpoint struct {
	store.Generation
	dir     store.Dir
	indexes map[int]*index

	// The first files to be opened stay so, and the rest take turns.
	open      map[int]*store.Reader
	maxOpen   int
	newestFor int
}

// An Entry is a section of some rank's file.
type Entry struct {
	store.Entry
	Rank int

	selection store.Entry // of a distributed array
}

// IsValue reports whether the section is one that the program registered or required.
func (e Entry) IsValue() bool { return e.Kind <= store.Encoded && e.Name != "" }

type index struct {
	entries []Entry
	values  map[string]int // indexes entries
}

// Open returns a reader of generation g, which opens each file when it first needs it.
func Open(dir store.Dir, g store.Generation) *Checkpoint {
	return &Checkpoint{Generation: g, dir: dir, indexes: map[int]*index{}, open: map[int]*store.Reader{}, maxOpen: 4}
}

// Close closes the files.
func (c *Checkpoint) Close() (err error) {
	for _, file := range c.open {
		err = cmp.Or(err, file.Close())
	}
	clear(c.open)
	return err
}

// file returns a rank's file, which is valid until the next call.
func (c *Checkpoint) file(rank int) (*store.Reader, error) {
	if file := c.open[rank]; file != nil {
		return file, nil
	}
	file, err := c.dir.Open(c.Generation, rank)
	if err != nil {
		return nil, err
	}
	if len(c.open) == c.maxOpen {
		_ = c.open[c.newestFor].Close() // it was only read
		delete(c.open, c.newestFor)
	}
	c.open[rank], c.newestFor = file, rank
	return file, nil
}

// Verify does one reader's share of checking every byte. If there are as many readers as
// files, that is its own file. Otherwise it is a share of each.
func (c *Checkpoint) Verify(reader, readers int) error {
	for rank := range c.Ranks {
		share, shares := (reader+rank)%readers, readers // so that no reader has the start of every file
		if readers == c.Ranks {
			if share, shares = 0, 1; rank != reader {
				continue
			}
		}
		file, err := c.file(rank)
		if err != nil {
			return err
		}
		if err := verify(file, share, shares, max(runtime.GOMAXPROCS(0)/readers, 1)); err != nil {
			return err
		}
	}
	return nil
}

// verify divides a share of a file among goroutines, for a job that has fewer ranks than CPUs.
func verify(file *store.Reader, share, shares, workers int) error {
	const leastWork = 4 << 20
	workers = int(min(int64(workers), file.Size()/int64(shares)/leastWork+1))
	errs := make([]error, workers)
	var group sync.WaitGroup
	for i := range errs {
		group.Go(func() { errs[i] = file.VerifyShare(share*workers+i, shares*workers) })
	}
	group.Wait()
	return cmp.Or(errs...)
}

func (c *Checkpoint) index(rank int) (*index, error) {
	if x := c.indexes[rank]; x != nil {
		return x, nil
	}
	file, err := c.file(rank)
	if err != nil {
		return nil, err
	}
	sections, err := file.Sections()
	if err != nil {
		return nil, err
	}
	x := &index{make([]Entry, 0, len(sections)), map[string]int{}}
	var previous store.Entry
	for _, section := range sections {
		e := Entry{Entry: section, Rank: rank, selection: previous}
		if previous = section; e.Kind == store.Selection {
			continue
		}
		if e.Scope == store.Distributed && (e.selection.Kind != store.Selection || e.Kind != store.Raw) {
			return nil, e.impossible("comes with no selection")
		}
		if e.IsValue() {
			x.values[e.Name] = len(x.entries)
		}
		x.entries = append(x.entries, e)
	}
	c.indexes[rank] = x
	return x, nil
}

// impossible returns the error for a section that we cannot have written, although its checksums are right.
func (e Entry) impossible(what string) error {
	return fmt.Errorf("%w: rank %d's %.64q %s", store.ErrDamaged, e.Rank, e.Name, what)
}

// Sections returns what a rank saved, and then the replicated values that rank 0 saved for it.
func (c *Checkpoint) Sections(rank int) ([]Entry, error) {
	own, err := c.index(rank)
	if err != nil {
		return nil, err
	}
	first, err := c.index(0)
	if err != nil {
		return nil, err
	}
	entries := slices.Clip(own.entries)
	for _, e := range first.entries {
		if rank != 0 && e.Scope == store.Replicated {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// Find returns the value that a rank had under a name.
func (c *Checkpoint) Find(rank int, name string) (Entry, error) {
	if rank < 0 || rank >= c.Ranks {
		return Entry{}, fmt.Errorf("%w: checkpoint %d has %d ranks, so no rank %d", fault.ErrArgument, c.Number, c.Ranks, rank)
	}
	for _, holder := range []int{rank, 0} {
		x, err := c.index(holder)
		if err != nil {
			return Entry{}, err
		}
		if i, found := x.values[name]; found && (holder == rank || x.entries[i].Scope == store.Replicated) {
			return x.entries[i], nil
		}
	}
	return Entry{}, fmt.Errorf("%w: rank %d of checkpoint %d has no value %.64q", fault.ErrArgument, rank, c.Number, name)
}

// sibling returns a rank's part of the array or list of which e is a part.
func (c *Checkpoint) sibling(e Entry, rank int) (Entry, error) {
	other, err := c.Find(rank, e.Name)
	if err == nil && (other.Kind != e.Kind || other.Scope != e.Scope || other.Shape&^NilSlice != e.Shape&^NilSlice) {
		err = other.impossible(fmt.Sprint("is unlike that of rank ", e.Rank))
	}
	return other, err
}

// Bytes returns a section's data. Package store has checked its size against the file's.
func (c *Checkpoint) Bytes(e Entry) ([]byte, error) {
	file, err := c.file(e.Rank)
	if err != nil {
		return nil, err
	}
	data := make([]byte, e.Size)
	return data, file.Read(e.Entry, data)
}
