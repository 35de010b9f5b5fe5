package store

import (
	"cmp"
	"io/fs"
	"slices"
)

// A listing is what can be told of a checkpoint directory from the names in it.
type listing struct {
	lock    bool     // the lock file exists
	gens    []genDir // newest first
	marks   []uint64 // finished marks
	highest uint64   // of the numbers in any name, ours or not
}

// A genDir is what can be told of a generation from the names in its directory.
type genDir struct {
	number   uint64
	manifest bool
	pending  bool
	ranks    []string // names of rank files
	foreign  bool     // one of our names is not a regular file, so it is never deleted
	err      error    // the directory cannot be listed
}

// committed reports whether the generation was committed, for all we can tell.
func (g genDir) committed() bool {
	return g.manifest || g.err != nil || (len(g.ranks) > 0 && !g.pending)
}

// committed returns the committed generations, newest first.
func (l listing) committed() []genDir {
	return slices.DeleteFunc(slices.Clone(l.gens), func(g genDir) bool { return !g.committed() })
}

// used reports whether any job has kept checkpoints here.
func (l listing) used() bool {
	return l.lock || len(l.marks) > 0 ||
		slices.ContainsFunc(l.gens, func(g genDir) bool { return g.pending || g.committed() })
}

// finished reports whether a generation belongs to a job that finished.
func (l listing) finished(number uint64) bool {
	return len(l.marks) > 0 && number <= slices.Max(l.marks)
}

func (d Dir) scan() (listing, error) {
	entries, err := d.fs.ReadDir(d.path)
	if err != nil {
		return listing{}, err
	}
	var l listing
	for _, e := range entries {
		l.lock = l.lock || e.Name() == lockName
		if n, ok := markNames.parse(e.Name()); ok && e.Type().IsRegular() {
			l.marks = append(l.marks, n)
			l.highest = max(l.highest, n)
		}
		if n, ok := genNames.parse(e.Name()); ok {
			l.highest = max(l.highest, n)
			switch e.Type() {
			case fs.ModeDir:
				g := d.scanGeneration(n)
				g.err = ignore(g.err, fs.ErrNotExist) // its owner has just deleted it
				l.gens = append(l.gens, g)
			case fs.ModeSymlink:
				g := d.scanGeneration(n)
				g.foreign = true
				l.gens = append(l.gens, g)
			}
		}
	}
	slices.SortFunc(l.gens, func(a, b genDir) int { return cmp.Compare(b.number, a.number) })
	return l, nil
}

func (d Dir) scanGeneration(number uint64) genDir {
	entries, err := d.fs.ReadDir(d.genPath(number))
	g := genDir{number: number, err: err}
	for _, e := range entries {
		switch _, isRank := rankNames.parse(e.Name()); {
		case isRank:
			g.ranks = append(g.ranks, e.Name())
		case e.Name() == manifestName:
			g.manifest = true
		case e.Name() == pendingName:
			g.pending = true
		default:
			continue
		}
		g.foreign = g.foreign || !e.Type().IsRegular()
	}
	return g
}
