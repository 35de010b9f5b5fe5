package ckpt_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

func restoreWithLog(cp *ckpt.Checkpointer, log *os.File) error {
	// The recipe begins.
	var length int64
	cp.Register("log", &length)
	cp.BeforeSave(func() (err error) {
		length, err = log.Seek(0, io.SeekEnd)
		return errors.Join(err, log.Sync())
	})
	if _, err := cp.Restore(); err != nil {
		return err
	}
	if err := log.Truncate(length); err != nil { // to nothing, on a fresh start
		return err
	}
	// The recipe ends.
	return nil
}

func TestTheManualsRecipeForALog(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		must(t, err)
		return string(data)
	}
	recipe := regexp.MustCompile(`(?s)begins\.(\n.*?\n)\t// The recipe ends`).FindStringSubmatch(read("recipe_test.go"))[1]
	if !strings.Contains(read("../docs/checkpoints.md"), "```go"+strings.ReplaceAll(recipe, "\n\t", "\n")+"```") {
		t.Error("the manual prints another recipe")
	}

	// The job dies before its first checkpoint, dies after it, finishes, and runs afresh.
	s, path := newSite(t), filepath.Join(t.TempDir(), "log")
	for _, last := range []int{1, 4, 6, 6} {
		err := s.open(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
			log, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
			if err != nil {
				return err
			}
			step := 0
			cp.Register("step", &step)
			for err = restoreWithLog(cp, log); err == nil && step < last; step++ {
				if step == 2 {
					err = cp.Save()
				}
				fmt.Fprint(log, step)
			}
			if err = errors.Join(err, log.Close()); err != nil || last == 6 {
				return err
			}
			return errOurs
		})
		if !errors.Is(err, errOurs) {
			must(t, err)
		}
		if got, want := read(path), "012345"[:last]; got != want {
			t.Fatalf("the log holds %q, want %q", got, want)
		}
	}
}
