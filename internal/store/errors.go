package store

import (
	"errors"
	"fmt"
	"io/fs"
)

var (
	// ErrLocked means that another job holds the directory.
	ErrLocked = errors.New("in use by another job")

	// ErrDamaged means that a file is missing, cut short, altered or out of place.
	ErrDamaged = errors.New("damaged")

	// ErrVersion means that a file is sound, but in a newer format than this
	// release reads. Falling back to an older generation would discard work.
	ErrVersion = errors.New("written by a newer release")

	// ErrNotCheckpoint means that no job has used the directory for checkpoints.
	ErrNotCheckpoint = errors.New("not a checkpoint directory")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// withPath puts a path before an error, if there is one and it names no path yet.
func withPath(path string, err error) error {
	if _, named := errors.AsType[*fs.PathError](err); err == nil || named {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}
