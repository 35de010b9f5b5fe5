package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// Limits, which writers and readers both enforce.
const (
	MaxRanks    = 1 << 20   // in a generation
	MaxSections = 1 << 24   // in a rank file
	MaxName     = 1<<16 - 1 // bytes in a section's Name, and in its Type
	MaxDtype    = 1 << 20   // bytes in its Dtype

	maxNumber = 1<<63 - 1
)

// A Dir is a checkpoint directory. It holds nothing open, and is safe for
// concurrent use.
type Dir struct {
	path string
	fs   *bestEffort
}

// At names the checkpoint directory at path, without touching it. A relative
// path is resolved now. Outside tests, fsys is OS{}.
func At(path string, fsys FS) (Dir, error) {
	if path == "" {
		return Dir{}, errors.New("the checkpoint directory's name is empty")
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return Dir{}, withPath(path, err)
	}
	return Dir{abs, &bestEffort{FS: fsys}}, nil
}

// Path returns the directory's absolute path.
func (d Dir) Path() string { return d.path }

// A Generation identifies one checkpoint. It holds no pointers.
type Generation struct {
	Run    uint64 // random; drawn anew each time the directory is locked
	Number uint64 // from 1 upwards, perhaps with gaps; what users are shown
	Ranks  int
}

// Next returns the generation that follows g in the same run.
func (g Generation) Next() Generation {
	g.Number++
	return g
}

func (g Generation) check(rank int) error {
	switch {
	case g.Number < 1 || g.Number > maxNumber:
		return fmt.Errorf("generation number %d is not between 1 and %d", g.Number, uint64(maxNumber))
	case g.Ranks < 1 || g.Ranks > MaxRanks:
		return fmt.Errorf("rank count %d is not between 1 and %d", g.Ranks, MaxRanks)
	case rank < 0 || rank >= g.Ranks:
		return fmt.Errorf("generation %d has %d ranks, so no rank %d", g.Number, g.Ranks, rank)
	}
	return nil
}

// The names that are ours. The suffix keeps them clear of users' files.
const (
	suffix       = ".shmrun"
	lockName     = "lock" + suffix
	manifestName = "manifest" + suffix
	pendingName  = "pending" + suffix
)

var (
	genNames  = series{"gen-", 8, ""}
	markNames = series{"finished-", 8, suffix}
	rankNames = series{"rank-", 1, suffix}
)

// A series is a family of numbered names.
type series struct {
	prefix string
	digits int // at least
	suffix string
}

func (s series) name(n uint64) string {
	return fmt.Sprintf("%s%0*d%s", s.prefix, s.digits, n, s.suffix)
}

// parse accepts only the spelling that name produces.
func (s series) parse(name string) (uint64, bool) {
	n, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(name, s.prefix), s.suffix), 10, 63)
	return n, err == nil && s.name(n) == name
}

func (d Dir) lockPath() string { return filepath.Join(d.path, lockName) }

func (d Dir) genPath(number uint64) string { return filepath.Join(d.path, genNames.name(number)) }

func (d Dir) markPath(number uint64) string { return filepath.Join(d.path, markNames.name(number)) }

func (d Dir) filePath(number uint64, name string) string {
	return filepath.Join(d.genPath(number), name)
}

func (d Dir) rankPath(number uint64, rank int) string {
	return d.filePath(number, rankNames.name(uint64(rank)))
}
