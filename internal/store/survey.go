package store

import (
	"errors"
	"fmt"
	"time"
)

// A Survey is what a starting job finds.
type Survey struct {
	// Committed lists the generations that the job may resume, newest first.
	// It is empty only on a fresh start.
	Committed []Committed

	// Finished says that the start is fresh because the last job finished.
	Finished bool
}

// Committed is a generation that was committed. Its rank files are not yet checked.
type Committed struct {
	Generation
	Time time.Time // of the commit

	// Err says why the manifest could not be read. Only Number is then set.
	Err error
}

// A Choice says which generations may be resumed. The zero Choice is those of a job that
// has not finished.
type Choice struct {
	Finished bool   // those of a job that has finished may be too
	Number   uint64 // unless this is zero, only this one may be
}

// Survey reads the manifests, and changes nothing. A job calls it with the lock held.
// It fails with [ErrVersion] if a generation is in a newer format, and with all
// the causes if generations were committed but no manifest can be read.
func (d Dir) Survey(choice Choice) (Survey, error) {
	l, err := d.scan()
	if err != nil {
		return Survey{}, err
	}
	var s Survey
	var causes []error
	var numbers []uint64
	for _, g := range l.committed() {
		if l.finished(g.number) && choice == (Choice{}) {
			continue
		}
		c := d.manifest(g)
		if errors.Is(c.Err, ErrVersion) {
			return Survey{}, c.Err
		}
		if numbers = append(numbers, g.number); choice.Number != 0 && choice.Number != g.number {
			continue
		}
		if c.Err != nil {
			causes = append(causes, c.Err)
		}
		s.Committed = append(s.Committed, c)
	}
	if choice.Number != 0 && len(s.Committed) == 0 {
		return Survey{}, fmt.Errorf("there is no checkpoint %d in %s, which has %v", choice.Number, d.path, numbers)
	}
	if len(causes) > 0 && len(causes) == len(s.Committed) {
		return Survey{}, d.NoneWhole(choice, causes)
	}
	s.Finished = len(s.Committed) == 0 && len(l.marks) > 0
	return s, nil
}

// Newest returns the number of the newest committed generation, or zero if it can find none.
func (d Dir) Newest() uint64 {
	if l, err := d.scan(); err == nil && len(l.committed()) != 0 {
		return l.committed()[0].number
	}
	return 0
}

// NoneWhole returns the error with which to refuse a directory whose chosen
// generations have all failed, for the given causes.
func (d Dir) NoneWhole(choice Choice, causes []error) error {
	if choice.Number != 0 {
		return fmt.Errorf("checkpoint %d in %s is not whole: %w", choice.Number, d.path, errors.Join(causes...))
	}
	return fmt.Errorf("no checkpoint in %s is whole; to start afresh, use another directory or remove this one:\n%w",
		d.path, errors.Join(causes...))
}

func (d Dir) manifest(gd genDir) Committed {
	c, err := Committed{}, gd.err
	if err == nil {
		c, err = d.readManifest(gd.number)
	}
	if err != nil {
		return Committed{Generation: Generation{Number: gd.number}, Err: err}
	}
	return c
}

func (d Dir) readManifest(number uint64) (Committed, error) {
	path := d.filePath(number, manifestName)
	f, err := d.openExisting(path)
	if err != nil {
		return Committed{}, err
	}
	b, err := readStart(f, manifestSize+1)
	if err := errors.Join(err, f.Close()); err != nil {
		return Committed{}, err
	}
	g, at, err := decodeManifest(b)
	if err == nil && g.Number != number {
		err = damaged("belongs to generation %d", g.Number)
	}
	return Committed{Generation: g, Time: at}, withPath(path, err)
}
