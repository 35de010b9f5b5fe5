package saved

import (
	"errors"
	"fmt"

	"github.com/shmrun/shmrun/internal/store"
)

// Load verifies the newest whole generation in a directory, even a finished job's, or else the one
// that has a number. It keeps the files open, so a running job may delete them meanwhile.
func Load(path string, number uint64) (*Checkpoint, error) {
	dir, err := store.At(path, store.OS{})
	if err != nil {
		return nil, err
	}
	return load(dir, number)
}

// load tries again if a running job may have deleted what it chose. A job does that only once it
// has committed a newer generation.
func load(dir store.Dir, number uint64) (*Checkpoint, error) {
	for {
		newest := dir.Newest()
		if c, err := loadOnce(dir, store.Choice{Finished: true, Number: number}); err == nil || dir.Newest() == newest {
			return c, err
		}
	}
}

func loadOnce(dir store.Dir, choice store.Choice) (*Checkpoint, error) {
	survey, err := dir.Survey(choice)
	if err != nil {
		return nil, err
	}
	if len(survey.Committed) == 0 {
		return nil, fmt.Errorf("there is no checkpoint in %s", dir.Path())
	}
	var causes []error
	for _, committed := range survey.Committed {
		c := Open(dir, committed.Generation)
		c.maxOpen, err = c.Ranks, committed.Err
		// Verifying may take longer than a job keeps a checkpoint, so every file is opened first.
		for rank := 0; rank < c.Ranks && err == nil; rank++ {
			_, err = c.file(rank)
		}
		if err == nil {
			err = c.Verify(0, 1)
		}
		if err == nil {
			return c, nil
		}
		if causes = append(causes, err, c.Close()); errors.Is(err, store.ErrVersion) {
			return nil, err
		}
	}
	return nil, dir.NoneWhole(choice, causes)
}
