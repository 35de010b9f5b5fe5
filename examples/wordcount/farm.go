package main

import "github.com/shmrun/shmrun/mpi"

const manager = 0

const (
	tagReady = iota // to the manager, empty: the sender is free
	tagFile         // to a worker, a string: the file to count
	tagStop         // to a worker, a string to ignore: there are no more
	tagTally        // to the manager, a tally: all that the sender counted
)

// manage has the workers count the files under paths, and adds up their tallies.
func manage(c *mpi.Comm, paths []string) (*tally, error) {
	total := newTally()
	files, errs := listFiles(paths)
	for _, err := range errs {
		total.fail(err)
	}

	workers := c.Size() - 1
	for _, file := range files {
		if workers == 0 {
			total.count(file)
		} else if err := assign(c, file, tagFile); err != nil {
			return nil, err
		}
	}
	for range workers {
		if err := assign(c, "", tagStop); err != nil {
			return nil, err
		}
	}
	for range workers {
		part, _, err := mpi.RecvValue[*tally](c, mpi.AnySource, tagTally)
		if err != nil {
			return nil, err
		}
		total.add(part)
	}
	return total, nil
}

// assign answers the next worker that is free.
func assign(c *mpi.Comm, file string, tag int) error {
	status, err := mpi.Recv[byte](c, nil, mpi.AnySource, tagReady)
	if err != nil {
		return err
	}
	return mpi.SendValue(c, file, status.Source, tag)
}

// work counts files until the manager has no more.
func work(c *mpi.Comm) error {
	mine := newTally()
	for {
		if err := mpi.Send[byte](c, nil, manager, tagReady); err != nil {
			return err
		}
		file, status, err := mpi.RecvValue[string](c, manager, mpi.AnyTag)
		if err != nil {
			return err
		}
		if status.Tag == tagStop {
			return mpi.SendValue(c, mine, manager, tagTally)
		}
		mine.count(file)
	}
}
